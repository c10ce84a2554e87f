package dev.puzzleq.runtime;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one signal that stops all threads of a worker: it is closed, or one of them fails. */
final class Lifetime {
  private static final Logger LOG = LoggerFactory.getLogger(Lifetime.class);

  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  /** Runs the task on a thread of its own. If the task throws, the worker ends with that. */
  void fork(String name, Runnable task) {
    var thread = new Thread(task, name);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, failure) -> ended.completeExceptionally(failure));
    thread.start();
  }

  /**
   * Runs a check once a second, on a thread of its own, until the worker ends. A check that Kafka
   * does not answer is skipped: the loops report an absent cluster.
   */
  void repeat(String name, Runnable check) {
    fork(
        name,
        () -> {
          while (!awaitEnd(Duration.ofSeconds(1))) {
            try {
              check.run();
            } catch (KafkaException e) {
              LOG.debug("skipped a check: {}", Failures.describe(e));
            }
          }
        });
  }

  CompletableFuture<?> ended() {
    return ended;
  }

  boolean hasEnded() {
    return ended.isDone();
  }

  /** Returns false if the worker had ended already. */
  boolean end() {
    return ended.complete(true);
  }

  /** Waits at most so long for the end. Returns whether it has come; throws what caused it. */
  boolean awaitEnd(Duration timeout) {
    try {
      return ended.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof CannotRun cause
          ? cause
          : new IllegalStateException("the worker failed: " + e.getCause(), e.getCause());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
