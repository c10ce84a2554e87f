package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.runtime.job.FailedSend;
import dev.puzzleq.runtime.state.StateFormat;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A thread's producer. It is never asked to abort: after any failure it is replaced. */
final class Transactions {
  private final Supplier<Producer<byte[], byte[]>> producers;
  private final @Nullable StateAccess state;
  private @Nullable Producer<byte[], byte[]> producer;
  private boolean begun;

  /** The first of this producer's sends that failed; the rest fail in its wake. */
  private AtomicReference<@Nullable FailedSend> failed = new AtomicReference<>();

  Transactions(Supplier<Producer<byte[], byte[]>> producers, @Nullable StateAccess state) {
    this.producers = producers;
    this.state = state;
  }

  boolean isOpen() {
    return producer != null;
  }

  boolean hasBegun() {
    return begun;
  }

  /** Fences the last producer of this id, and settles its transaction one way or the other. */
  void open() {
    producer = producers.get();
    producer.initTransactions();
  }

  /** Sends what a lane has produced so far, beginning a transaction if none is under way. */
  void send(Lane lane) {
    if (!begun) {
      requireNonNull(producer).beginTransaction();
      begun = true;
    }
    lane.inTransaction = true;
    lane.output.drain(this::send);
  }

  /** Replies, forwards, dead letters, state and offsets: all of them or none. */
  void commit(List<Lane> lanes, ConsumerGroupMetadata member) {
    Producer<byte[], byte[]> open = requireNonNull(producer);
    var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
    for (Lane lane : lanes) {
      send(lane);
      if (state != null) {
        sendState(lane, state);
      }
      offsets.put(lane.partition, new OffsetAndMetadata(lane.next()));
    }
    // This is what fences a zombie, and with no offsets it would be skipped: lanes is never empty.
    open.sendOffsetsToTransaction(offsets, member);
    open.commitTransaction();
    begun = false;
  }

  private void sendState(Lane lane, StateAccess access) {
    int partition = lane.partition.partition();
    if (lane.store != null) {
      lane.store.flush(
          (key, value) -> send(new ProducerRecord<>(access.topic(), partition, key, value)));
    }
    send(
        new ProducerRecord<>(
            access.topic(),
            access.homes().statePartitionOf(partition),
            StateFormat.positionKey(partition),
            StateFormat.positionValue(lane.topicId, lane.next())));
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // the callback hears of a failure, and so does the commit
  private void send(ProducerRecord<byte[], byte[]> record) {
    AtomicReference<@Nullable FailedSend> first = failed;
    FailedSend earlier = first.get();
    if (earlier != null) {
      // Each further send to a topic that is gone would block for its metadata all over again.
      throw new KafkaException(earlier.cause());
    }
    requireNonNull(producer)
        .send(
            record,
            (sent, failure) -> {
              if (failure != null) {
                first.compareAndSet(null, FailedSend.of(record, failure));
              }
            });
  }

  /**
   * Drops the producer, whose last commit may yet succeed: one that timed out must not be aborted.
   * Returns the send that caused the failure, if one did.
   */
  @Nullable FailedSend close() {
    FailedSend cause = failed.get();
    failed = new AtomicReference<>();
    begun = false;
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
    return cause;
  }
}
