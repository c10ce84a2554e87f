package dev.puzzleq.runtime.reply;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one thread has learnt from sends that failed, so that running their jobs again ends
 * differently.
 *
 * <p>A timeout is no verdict: a frozen broker and a byte quota cause one too. A topic is refused
 * only when the broker refuses it, or when it keeps timing out while the deployment's own topics
 * work. Any accepted record clears a topic of suspicion.
 */
public final class FailingTopics {
  private static final Logger LOG = LoggerFactory.getLogger(FailingTopics.class);
  private static final Duration REFUSED_FOR = Duration.ofSeconds(30);
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(10);

  /** Longer than it takes a cluster to replace a leader that has died. */
  private static final Duration TIMEOUTS_BORNE_FOR = Duration.ofSeconds(20);

  private static final int TIMEOUTS_BORNE = 3;

  /** Jobs for a topic that failed wait this long, in which the other lanes redo their batch. */
  private static final Duration HELD_AFTER_ANSWER = Duration.ofMillis(500);

  private static final Duration HELD_AFTER_TIMEOUT = Duration.ofSeconds(2);

  private static final class History {
    long failedAt;
    Duration held = Duration.ZERO;
    @Nullable String refusal;
    int maxBytes = Integer.MAX_VALUE;
    int timeouts;
    long firstTimeoutAt;
  }

  private final Map<String, History> histories = new HashMap<>();
  private final LongSupplier clock;

  public FailingTopics(LongSupplier clock) {
    this.clock = clock;
  }

  /**
   * Returns whether the topic is to blame. If it is not, the fault lies with the cluster or the
   * transaction. An own topic is never refused, since no job could then be answered.
   */
  public boolean recordFailure(FailedSend send, boolean isOwnTopic) {
    histories.values().removeIf(history -> !isWithin(REMEMBERED_FOR, history.failedAt));
    if (send.cause() instanceof RecordTooLargeException) {
      History history = failed(send, HELD_AFTER_ANSWER);
      history.maxBytes = Math.min(history.maxBytes, send.largestBytes() - 1);
    } else if (isOwnTopic) {
      return false;
    } else if (send.isRefusal()) {
      refuse(send, failed(send, HELD_AFTER_ANSWER));
    } else if (send.cause() instanceof UnknownTopicOrPartitionException) {
      failed(send, HELD_AFTER_ANSWER); // the topic's facts will tell the rest
    } else if (send.cause() instanceof RetriableException && send.alone()) {
      History history = failed(send, HELD_AFTER_TIMEOUT);
      if (history.timeouts++ == 0) {
        history.firstTimeoutAt = history.failedAt;
      }
      if (history.timeouts >= TIMEOUTS_BORNE
          && !isWithin(TIMEOUTS_BORNE_FOR, history.firstTimeoutAt)) {
        refuse(send, history);
      }
      return false;
    } else {
      return false;
    }
    return true;
  }

  /** The topic has accepted a record. */
  void recordSuccess(String topic) {
    History history = histories.get(topic);
    if (history != null) {
      history.timeouts = 0;
    }
  }

  /** The topic's last sends timed out, so the next one is not waited for as long. */
  boolean isSuspect(String topic) {
    History history = histories.get(topic);
    return history != null && history.timeouts > 0;
  }

  boolean holdsJobsBack(String topic) {
    History history = histories.get(topic);
    return history != null && isWithin(history.held, history.failedAt);
  }

  /** Why the topic is refused, if it is. */
  @Nullable String refusal(String topic) {
    History history = histories.get(topic);
    return history != null && isWithin(REFUSED_FOR, history.failedAt) ? history.refusal : null;
  }

  /** The largest record that the topic takes, by its settings and by what it has turned down. */
  int maxBytes(TopicFacts.Found topic) {
    History history = histories.get(topic.topic());
    return history != null && isWithin(REFUSED_FOR, history.failedAt)
        ? Math.min(history.maxBytes, topic.maxBytes())
        : topic.maxBytes();
  }

  private History failed(FailedSend send, Duration held) {
    History history = histories.computeIfAbsent(send.topic(), unused -> new History());
    history.failedAt = clock.getAsLong();
    history.held = held;
    history.refusal = null;
    return history;
  }

  private static void refuse(FailedSend send, History history) {
    history.refusal = "turned a reply down (" + Failures.describe(send.cause()) + ")";
    LOG.warn(
        "reply topic {} {}; refusing it for {} s",
        send.topic(),
        history.refusal,
        REFUSED_FOR.toSeconds());
  }

  private boolean isWithin(Duration time, long since) {
    return clock.getAsLong() - since < time.toNanos();
  }
}
