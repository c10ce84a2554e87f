package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A question to the cluster, for a thread that cannot wait for the answer. The thread calls {@link
 * #poll} on each of its rounds. A question that fails is asked again after a {@link Backoff}, so
 * the thread hears only of answers, and of {@link CannotRun}.
 */
public final class Question<T> extends Backoff {
  private static final Logger LOG = LoggerFactory.getLogger(Question.class);

  private @Nullable CompletableFuture<T> asked;
  private long askedAt;

  public Question(LongSupplier clock) {
    super(clock);
  }

  /** Asks, unless the question is under way or not yet due. Returns each answer once. */
  public Optional<T> poll(Supplier<CompletableFuture<T>> ask) {
    try {
      if (asked == null && isDue()) {
        askedAt = isFailing() ? askedAt : clock.getAsLong();
        asked = ask.get();
      }
      if (asked == null || !asked.isDone()) {
        return Optional.empty();
      }
      T answer = Failures.await(asked);
      asked = null;
      succeeded();
      return Optional.of(answer);
    } catch (KafkaException failure) {
      asked = null;
      failed(failure);
      LOG.debug("the cluster did not answer; asking again", failure);
      return Optional.empty();
    }
  }

  /** Whether tries have gone without an answer for this long. */
  public boolean isUnansweredFor(Duration time) {
    return (asked != null || isFailing()) && clock.getAsLong() - askedAt >= time.toNanos();
  }

  /** Ignores the answer that is under way, because it may be out of date. */
  public void cancel() {
    asked = null;
  }
}
