package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a loop tries again after a failure, and when. The first retry is at once. */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final long LONGEST_WAIT_MILLIS = 2000;

  /** A new topic can be unknown to some brokers for a moment, but not for this many tries. */
  private static final int TRIES_FOR_A_MISSING_TOPIC = 10;

  private final LongSupplier clock;
  private int failures;
  private int topicMissing;
  private long dueAt;

  Retries(LongSupplier clock) {
    this.clock = clock;
    this.dueAt = clock.getAsLong();
  }

  boolean isDue() {
    return clock.getAsLong() - dueAt >= 0;
  }

  /** Throws {@link CannotRun} if there is no use in trying again. */
  void failed(KafkaException failure) {
    Failures.find(failure, CannotRun.class).ifPresent(CannotRun::throwIfFinal); // from a rebalance
    CannotRun.throwIfFinal(failure);
    String said = Failures.describe(failure);
    if (Failures.has(failure, InvalidSessionTimeoutException.class)) {
      throw new CannotRun(
          "the brokers refuse the group's session timeout; set the client property session.timeout.ms to their group.min.session.timeout.ms",
          failure);
    }
    if (Failures.has(failure, UnknownTopicOrPartitionException.class)
        && ++topicMissing >= TRIES_FOR_A_MISSING_TOPIC) {
      throw new CannotRun(said + " any more", failure);
    }
    boolean rebalance = Failures.has(failure, CommitFailedException.class);
    if (rebalance) {
      LOG.info("a rebalance overtook the commit; redoing the batch");
    } else {
      LOG.warn("starting over from the last commit: {}", said);
      LOG.debug("the failure in full", failure);
    }
    long waitMillis =
        failures == 0
            ? 0
            : Math.min(LONGEST_WAIT_MILLIS, 50L << Math.min(failures, rebalance ? 1 : 10));
    dueAt = clock.getAsLong() + Duration.ofMillis(waitMillis).toNanos();
    failures++;
  }

  boolean lastCommitSucceeded() {
    return failures == 0;
  }

  void succeeded() {
    failures = 0;
    topicMissing = 0;
  }
}
