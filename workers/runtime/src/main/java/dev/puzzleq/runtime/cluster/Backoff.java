package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Decides whether a call to Kafka that failed is tried again, and when. */
public class Backoff {
  private static final long LONGEST_WAIT_MILLIS = 2000;

  /** Time for a new topic to reach every broker, or for an operator to make one again. */
  private static final long MISSING_TOPIC_NANOS = Duration.ofSeconds(30).toNanos();

  final LongSupplier clock;
  private int failures;
  private @Nullable Long topicMissingSince;
  private long dueAt;

  public Backoff(LongSupplier clock) {
    this.clock = clock;
    this.dueAt = clock.getAsLong();
  }

  public boolean isDue() {
    return clock.getAsLong() - dueAt >= 0;
  }

  /** Holds the next try back for this long. */
  public void waitFor(Duration time) {
    dueAt = clock.getAsLong() + time.toNanos();
  }

  /** The first retry is due at once. Throws {@link CannotRun} if no retry will help. */
  public void failed(KafkaException failure) {
    CannotRun.throwIfFinal(failure);
    long now = clock.getAsLong();
    if (!Failures.has(failure, UnknownTopicOrPartitionException.class)) {
      topicMissingSince = null;
    } else if (topicMissingSince == null) {
      topicMissingSince = now;
    } else if (now - topicMissingSince > MISSING_TOPIC_NANOS) {
      throw new CannotRun(
          Failures.describe(failure) + " any more: it was deleted under this worker", failure);
    }
    int doublings = Math.min(failures, Failures.has(failure, CommitFailedException.class) ? 1 : 10);
    waitFor(Duration.ofMillis(failures == 0 ? 0 : Math.min(LONGEST_WAIT_MILLIS, 50L << doublings)));
    failures++;
  }

  public void succeeded() {
    failures = 0;
    topicMissingSince = null;
  }

  /** Whether the last try failed. */
  public boolean isFailing() {
    return failures > 0;
  }
}
