package dev.puzzleq.runtime.reply;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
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
 * work. A commit with records for the topic clears it of suspicion.
 */
public final class FailingTopics {
  private static final Logger LOG = LoggerFactory.getLogger(FailingTopics.class);
  private static final Duration REFUSED_FOR = Duration.ofSeconds(30);
  private static final Duration REMEMBERED_FOR = Duration.ofMinutes(10);

  /** They take longer than a cluster needs to replace a leader that has died. */
  private static final int TIMEOUTS_BORNE = 3;

  /** Jobs for a topic that failed wait this long, in which the other lanes redo their batch. */
  private static final Duration HELD_AFTER_ANSWER = Duration.ofMillis(500);

  private static final Duration HELD_AFTER_TIMEOUT = Duration.ofSeconds(2);

  /** A topic's last failure, and how many timeouts in a row have led up to it. */
  private record Failure(long at, int maxBytes, int timeouts, @Nullable String refusal) {}

  private final Map<String, Failure> failures = new HashMap<>();
  private final LongSupplier clock;

  public FailingTopics(LongSupplier clock) {
    this.clock = clock;
  }

  /**
   * Returns whether the topic is to blame. If it is not, the fault lies with the cluster or the
   * transaction. An own topic is never refused, since no job could then be answered.
   */
  public boolean recordFailure(Sends.Failed send, boolean isOwnTopic) {
    failures.keySet().removeIf(topic -> within(REMEMBERED_FOR, topic) == null);
    Exception cause = send.cause();
    boolean tooLarge = cause instanceof RecordTooLargeException;
    boolean refused = !isOwnTopic && isRefusal(cause);
    // Of a topic that is unknown, the topic's facts will tell the rest.
    boolean blamed =
        tooLarge || refused || (!isOwnTopic && cause instanceof UnknownTopicOrPartitionException);
    if (!blamed && (isOwnTopic || !(cause instanceof RetriableException) || !send.alone())) {
      return false;
    }
    Failure last = failures.getOrDefault(send.topic(), new Failure(0, Integer.MAX_VALUE, 0, null));
    int maxBytes = tooLarge ? Math.min(last.maxBytes(), send.largestBytes() - 1) : last.maxBytes();
    int timeouts = blamed ? 0 : last.timeouts() + 1;
    String refusal = null;
    if (refused || timeouts >= TIMEOUTS_BORNE) {
      refusal = "turned a reply down (" + Failures.describe(cause) + ")";
      LOG.warn(
          "reply topic {} {}; refusing it for {} s",
          send.topic(),
          refusal,
          REFUSED_FOR.toSeconds());
    }
    failures.put(send.topic(), new Failure(clock.getAsLong(), maxBytes, timeouts, refusal));
    return blamed;
  }

  /** The broker said no to this topic, and would say so again. */
  private static boolean isRefusal(Exception cause) {
    return cause instanceof TopicAuthorizationException
        || cause instanceof RecordBatchTooLargeException
        || cause instanceof InvalidRecordException
        || cause instanceof InvalidTimestampException
        || cause instanceof InvalidTopicException;
  }

  public void recordSuccess(String topic) {
    failures.computeIfPresent(topic, (unused, last) -> last.timeouts() > 0 ? null : last);
  }

  boolean holdsJobsBack(String topic) {
    Failure last = within(HELD_AFTER_TIMEOUT, topic);
    return last != null && (last.timeouts() > 0 || within(HELD_AFTER_ANSWER, topic) != null);
  }

  /** Why the topic is refused, if it is. */
  @Nullable String refusal(String topic) {
    Failure last = within(REFUSED_FOR, topic);
    return last == null ? null : last.refusal();
  }

  /** The largest record that the topic takes, by its settings and by what it has turned down. */
  int maxBytes(TopicFacts.Found topic) {
    Failure last = within(REFUSED_FOR, topic.info().name());
    return last == null ? topic.maxBytes() : Math.min(last.maxBytes(), topic.maxBytes());
  }

  private @Nullable Failure within(Duration time, String topic) {
    Failure last = failures.get(topic);
    return last != null && clock.getAsLong() - last.at() < time.toNanos() ? last : null;
  }
}
