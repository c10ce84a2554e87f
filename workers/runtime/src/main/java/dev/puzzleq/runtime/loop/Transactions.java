package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.runtime.reply.FailingTopics;
import dev.puzzleq.runtime.reply.Sends;
import dev.puzzleq.runtime.reply.TopicFacts;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Owns one thread's producer and its open transaction. The producer is never asked to abort, which
 * is illegal after a commit that timed out. After any failure it is replaced instead, and the new
 * producer's {@code initTransactions} settles the old transaction one way or the other.
 */
final class Transactions {
  private final Supplier<Producer<byte[], byte[]>> producers;
  private final TopicFacts facts;
  private final FailingTopics failing;
  private @Nullable Producer<byte[], byte[]> producer;

  /** Of the open transaction. */
  private @Nullable Sends sends;

  Transactions(
      Supplier<Producer<byte[], byte[]>> producers, TopicFacts facts, FailingTopics failing) {
    this.producers = producers;
    this.facts = facts;
    this.failing = failing;
  }

  boolean hasProducer() {
    return producer != null;
  }

  boolean hasBegun() {
    return sends != null;
  }

  /** Fences the last producer that had this transactional id, and settles its transaction. */
  void openProducer() {
    producer = producers.get();
    call(Producer::initTransactions);
  }

  /** Sends a record, beginning a transaction if none is open. */
  Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record) {
    Callback callback = begin().count(record);
    try {
      return requireNonNull(producer).send(record, callback);
    } catch (IllegalStateException e) {
      throw new KafkaException(e);
    }
  }

  /** Waits for the records sent so far. */
  void flush() {
    if (sends != null) {
      call(Producer::flush);
    }
  }

  /**
   * Adds the offsets, and returns once the brokers have accepted every record. If this throws, the
   * transaction has certainly not committed.
   *
   * @param offsets never empty: the group checks its generation only along with an offset, and that
   *     check is what stops a worker that has lost its partitions
   */
  void prepare(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
    Sends open = begin();
    open.throwIfFailed();
    call(producer -> producer.sendOffsetsToTransaction(offsets, member));
    open.offsetsAccepted();
    call(Producer::flush);
    open.throwIfFailed();
  }

  /** If this throws, the transaction may have committed all the same. */
  void commit() {
    call(Producer::commitTransaction);
    requireNonNull(sends).topicNames().forEach(failing::recordSuccess);
    sends = null;
  }

  /** The send that made the open transaction fail like this, if one did. */
  Optional<Sends.Failed> blame(KafkaException failure) {
    return Optional.ofNullable(sends).flatMap(open -> open.blame(failure));
  }

  void closeProducer() {
    sends = null;
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }

  private Sends begin() {
    Sends open = sends;
    if (open == null) {
      call(Producer::beginTransaction);
      open = new Sends(facts::isOwn);
      sends = open;
    }
    return open;
  }

  /**
   * A producer that has been closed or has failed throws {@code IllegalStateException}. That is
   * translated here, so that the same exception from our own code is not retried as Kafka's.
   */
  private void call(java.util.function.Consumer<Producer<byte[], byte[]>> call) {
    try {
      call.accept(requireNonNull(producer));
    } catch (IllegalStateException e) {
      throw new KafkaException(e);
    }
  }
}
