package dev.puzzleq.contest.solve;

import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.NoReplyException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Failures;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends one text's jobs ahead of their replies, and hands the results over in order, on the sending
 * thread. A job's timeout runs from when it is sent, so the work in flight is kept to what a worker
 * does in about a second. A job that fails makes a call on this class throw.
 */
public final class Pipeline implements AutoCloseable {
  private static final int MAX_JOBS = 1_000;
  private static final int MAX_WORK = 200_000;

  private record Sent<R>(CompletableFuture<R> reply, int work, Consumer<R> then) {}

  private record CleanUp(String key, Request<?> job) {}

  private final PuzzleClient client;
  private final String source;
  private final List<CleanUp> cleanUps = new ArrayList<>();
  private final Queue<Sent<?>> inFlight = new ArrayDeque<>();
  private int workInFlight;
  private volatile boolean timedOut;

  /** The source is what a message names when the workers refuse a job. */
  Pipeline(PuzzleClient client, String source) {
    this.source = source;
    this.client = client;
  }

  /**
   * Sends a job without waiting for its reply. Its result reaches {@code then} during this or a
   * later call.
   *
   * @param work roughly the number of values, characters or cells that the worker must handle
   */
  public <R> void send(@Nullable String key, Request<R> job, int work, Consumer<R> then) {
    inFlight.add(new Sent<>(client.send(key, job), work, then));
    workInFlight += work;
    while (!inFlight.isEmpty() && (isFull() || inFlight.element().reply().isDone())) {
      deliver(inFlight.remove());
    }
  }

  /** Waits until the result of every job sent has been handed over. */
  public void finish() {
    while (!inFlight.isEmpty()) {
      deliver(inFlight.remove());
    }
  }

  /** Sends a job and waits for its result. */
  public <R> R ask(Request<R> job) {
    return await(client.send(job));
  }

  /** Has a job sent when the text is done with, even after a fault or a signal. */
  public synchronized void cleanUpWith(String key, Request<?> job) {
    cleanUps.add(new CleanUp(key, job));
  }

  /**
   * Sends the clean-up jobs, whose results do not matter. Any thread may call it. After a timeout
   * it does not wait for the workers again; they find the jobs when they return.
   */
  @Override
  public synchronized void close() {
    for (CleanUp each : cleanUps) {
      CompletableFuture<Boolean> ended =
          client.send(each.key(), each.job()).handle((result, failure) -> true);
      if (!timedOut) {
        ended.join();
      }
    }
    cleanUps.clear();
  }

  private boolean isFull() {
    return inFlight.size() >= MAX_JOBS || workInFlight >= MAX_WORK;
  }

  private <R> void deliver(Sent<R> sent) {
    workInFlight -= sent.work();
    sent.then().accept(await(sent.reply()));
  }

  private <R> R await(CompletableFuture<R> reply) {
    try {
      return reply.join();
    } catch (CompletionException failure) {
      timedOut = Failures.has(failure, NoReplyException.class);
      if (failure.getCause() instanceof JobFailedException refusal) {
        throw new Exit(Exit.FAILED, source + ": " + refusal.getMessage(), refusal);
      }
      throw failure;
    }
  }
}
