package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.client.NoReplyException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.internal.Failures;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends one text's jobs ahead of their replies, and hands the results over in order, on the sending
 * thread. A job's timeout runs from when it is sent, so only a moment's work is ever in flight.
 */
final class Pipeline {
  private static final int MAX_JOBS = 1_000;
  private static final int MAX_WORK = 200_000;

  private record Sent<R>(CompletableFuture<R> reply, int work, Consumer<R> then) {}

  private final PuzzleClient client;
  private final Queue<Sent<?>> inFlight = new ArrayDeque<>();
  private int workInFlight;
  private volatile boolean timedOut;

  Pipeline(PuzzleClient client) {
    this.client = client;
  }

  /** The work is roughly the number of values, characters or cells that the worker must handle. */
  <R> void send(@Nullable String key, Request<R> job, int work, Consumer<R> then) {
    inFlight.add(new Sent<>(client.send(key, job), work, then));
    workInFlight += work;
    while (!inFlight.isEmpty() && (isFull() || inFlight.element().reply().isDone())) {
      deliver(inFlight.remove());
    }
  }

  void finish() {
    while (!inFlight.isEmpty()) {
      deliver(inFlight.remove());
    }
  }

  <R> R ask(Request<R> job) {
    return await(client.send(job));
  }

  /**
   * Sends a job whose outcome does not matter, from any thread. Workers that have already timed out
   * are not waited for again; they find the job when they return.
   */
  void cleanUp(String key, Request<?> job) {
    CompletableFuture<Boolean> ended = client.send(key, job).handle((result, failure) -> true);
    if (!timedOut) {
      ended.join();
    }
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
      throw Connection.explain(failure);
    }
  }
}
