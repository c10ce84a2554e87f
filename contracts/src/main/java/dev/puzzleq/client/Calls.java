package dev.puzzleq.client;

import dev.puzzleq.client.PendingJobs.Attempt;
import dev.puzzleq.contracts.HeaderNames;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call from its start to its reply: the bound on calls in flight, the timeout, and retries.
 * A call keeps its place in flight through all of its attempts.
 */
final class Calls {
  record Settings(Duration timeout, int maxInFlight, int retries) {}

  private final Transport transport;
  private final PendingJobs pending;
  private final Settings settings;
  private final Function<String, Executor> senderOfPuzzle;
  private final Semaphore room;

  /** A puzzle's sender runs, in order, the sends that must not block the thread that asked. */
  Calls(
      Transport transport,
      PendingJobs pending,
      Settings settings,
      Function<String, Executor> senderOfPuzzle) {
    this.transport = transport;
    this.pending = pending;
    this.settings = settings;
    this.senderOfPuzzle = senderOfPuzzle;
    this.room = new Semaphore(settings.maxInFlight());
  }

  /** Sends on this thread, which waits for room and for Kafka. */
  CompletableFuture<Reply<byte[]>> send(Job job) {
    try {
      return room.tryAcquire(settings.timeout().toNanos(), TimeUnit.NANOSECONDS)
          ? start(job, Runnable::run)
          : noRoom();
    } catch (InterruptedException e) {
      return CompletableFuture.failedFuture(new InterruptException(e));
    }
  }

  /** Returns at once. */
  CompletableFuture<Reply<byte[]>> trySend(Job job) {
    return room.tryAcquire() ? start(job, senderOfPuzzle.apply(job.puzzle())) : noRoom();
  }

  void failOverdue() {
    for (Attempt attempt : pending.waitingFor(settings.timeout())) {
      pending.fail(attempt, sent -> transport.explainTimeout(attempt.puzzle, sent));
    }
  }

  private static CompletableFuture<Reply<byte[]>> noRoom() {
    return CompletableFuture.failedFuture(
        new NotSentException("too many jobs were in flight, so this one was not sent", null));
  }

  private CompletableFuture<Reply<byte[]>> start(Job job, Executor sender) {
    var outcome = new CompletableFuture<Reply<byte[]>>();
    attempt(safeToRetry(job), sender, settings.retries(), false, outcome);
    return outcome;
  }

  /** Only a job with a record key can change anything, so only that needs an idempotency key. */
  private Job safeToRetry(Job job) {
    if (settings.retries() == 0
        || job.key() == null
        || job.options().headers().containsKey(HeaderNames.IDEMPOTENCY_KEY)) {
      return job;
    }
    CallOptions named = job.options().withIdempotencyKey(UUID.randomUUID().toString());
    return new Job(job.puzzle(), job.key(), job.request(), named);
  }

  /**
   * Only the last attempt's reply counts. A late error for an earlier attempt would tell the caller
   * that nothing changed, while the retry behind it could still succeed.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the callback completes the outcome
  private void attempt(
      Job job,
      Executor sender,
      int retriesLeft,
      boolean sentBefore,
      CompletableFuture<Reply<byte[]>> outcome) {
    Attempt attempt = pending.add(job.puzzle(), sentBefore);
    // The callback keeps the job only for a retry, so that other requests leave the heap once sent.
    @Nullable Job again = retriesLeft > 0 ? job : null;
    attempt.reply.whenComplete(
        (reply, failure) -> {
          if (again != null && failure instanceof NoReplyException) {
            Executor background = senderOfPuzzle.apply(again.puzzle());
            attempt(again, background, retriesLeft - 1, attempt.sent(), outcome);
            return;
          }
          room.release(); // first, since the caller's callback may send the next job
          if (failure == null) {
            outcome.complete(reply);
          } else {
            outcome.completeExceptionally(failure);
          }
        });
    sender.execute(() -> handOver(job, attempt));
  }

  private void handOver(Job job, Attempt attempt) {
    if (attempt.reply.isDone()) {
      return;
    }
    try {
      int partition = transport.prepare(job.puzzle());
      if (attempt.startSending()) {
        transport.send(job, partition, attempt.correlationId, e -> fail(attempt, e));
      }
    } catch (RuntimeException e) {
      fail(attempt, e);
    }
  }

  private void fail(Attempt attempt, Exception failure) {
    pending.fail(
        attempt,
        sent -> {
          if (failure instanceof MissingTopicException missing) {
            return new MissingTopicException(missing.topic(), sent);
          } else if (failure instanceof TimeoutException) {
            String message = failure.getMessage();
            return sent
                ? new NoReplyException(String.valueOf(message), failure.getCause())
                : new NotSentException(String.valueOf(message), failure.getCause());
          }
          return failure;
        });
  }
}
