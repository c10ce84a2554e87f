package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.internal.Failures;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;

/** A record of so many bytes that did not reach its topic. */
public record FailedSend(String topic, int bytes, Exception cause) {
  public static FailedSend of(ProducerRecord<byte[], byte[]> record, Exception cause) {
    return denial(cause)
        .orElseGet(() -> new FailedSend(record.topic(), Output.size(record), cause));
  }

  /**
   * Brokers before 4.0 deny a topic when it joins the transaction. That fails the records of every
   * topic, and can be thrown before any of their callbacks has run.
   */
  public static Optional<FailedSend> denial(Exception failure) {
    return Failures.find(failure, TopicAuthorizationException.class)
        .flatMap(
            denied ->
                denied.unauthorizedTopics().stream()
                    .findAny()
                    .map(topic -> new FailedSend(topic, 0, denied)));
  }

  /** A send also fails when its producer is fenced or its transaction has ended. */
  boolean isAboutTheTopic() {
    return cause instanceof RetriableException
        || cause instanceof TopicAuthorizationException
        || cause instanceof RecordTooLargeException
        || cause instanceof RecordBatchTooLargeException
        || cause instanceof InvalidRecordException
        || cause instanceof InvalidTimestampException
        || cause instanceof InvalidTopicException;
  }
}
