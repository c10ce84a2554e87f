package dev.puzzleq.runtime.reply;

import dev.puzzleq.contracts.internal.Failures;
import java.util.Optional;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/**
 * A send that failed its transaction.
 *
 * @param largestBytes of the transaction's records for this topic
 * @param alone the topic accepted nothing, while the writes to the deployment's own topics worked
 */
public record FailedSend(String topic, Exception cause, int largestBytes, boolean alone) {
  /**
   * The send that a failure is to be blamed on, given the first whose callback heard of one.
   * Brokers before 4.0 deny a topic when it joins the transaction. That fails the records of every
   * topic, and can be thrown before any callback has run, so only the exception names the right
   * topic.
   */
  public static Optional<FailedSend> blamedFor(Exception failure, Optional<FailedSend> first) {
    return denial(failure).or(() -> first.flatMap(send -> denial(send.cause()))).or(() -> first);
  }

  private static Optional<FailedSend> denial(Exception failure) {
    return Failures.find(failure, TopicAuthorizationException.class)
        .flatMap(
            denied ->
                denied.unauthorizedTopics().stream()
                    .findAny()
                    .map(topic -> new FailedSend(topic, denied, 0, false)));
  }

  /** The broker said no to this topic, and would say so again. */
  boolean isRefusal() {
    return cause instanceof TopicAuthorizationException
        || cause instanceof RecordBatchTooLargeException
        || cause instanceof InvalidRecordException
        || cause instanceof InvalidTimestampException
        || cause instanceof InvalidTopicException;
  }
}
