package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.runtime.job.Output;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * A transactional producer of a {@link FakeKafka}, fenced by its epoch and by the group's
 * generation. As the real one does, it reports a failed send only to the callback and the future.
 */
final class FakeProducer extends MockProducer<byte[], byte[]> {
  private static final Duration DELIVERY_TIMEOUT = Duration.ofSeconds(7);
  private static final Duration TICK = Duration.ofMillis(100);

  private record Unanswered(
      ProducerRecord<byte[], byte[]> record,
      Callback callback,
      CompletableFuture<RecordMetadata> future,
      long sentAt) {}

  private final FakeKafka kafka;
  private final String id;
  private final List<Unanswered> unanswered = new ArrayList<>();
  private int epoch;
  private boolean closed;
  private boolean poisoned;

  /** Under a byte quota, the broker takes no record before this time. */
  private long mutedUntil = Long.MIN_VALUE;

  FakeProducer(FakeKafka kafka, String id) {
    this.kafka = kafka;
    this.id = id;
  }

  @Override
  public void initTransactions() {
    request("initTransactions");
    epoch = kafka.fence(id);
    kafka.call("after initTransactions");
  }

  @Override
  public void beginTransaction() {
    checkOpen();
    kafka.call("beginTransaction");
  }

  @Override
  public synchronized Future<RecordMetadata> send(
      ProducerRecord<byte[], byte[]> record, Callback callback) {
    checkOpen();
    kafka.call("send");
    var future = new CompletableFuture<RecordMetadata>();
    unanswered.add(new Unanswered(record, callback, future, kafka.now));
    answerSends();
    return future;
  }

  @Override
  public synchronized void flush() {
    kafka.call("flush");
    for (answerSends(); !unanswered.isEmpty(); answerSends()) {
      kafka.pass(TICK);
    }
  }

  private void answerSends() {
    unanswered.removeIf(this::answer);
  }

  private boolean answer(Unanswered send) {
    String topic = send.record().topic();
    if (closed) {
      return fail(send, new KafkaException("the producer was closed"));
    } else if (kafka.now - send.sentAt() > DELIVERY_TIMEOUT.toNanos()) {
      return fail(send, new TimeoutException("expired"));
    } else if (kafka.isFrozen()
        || kafka.now - TICK.toNanos() < mutedUntil
        || kafka.silent.contains(topic)
        || !kafka.topics.containsKey(topic)) {
      return false;
    } else if (epoch != kafka.epochs.get(id)) {
      return fail(send, new InvalidProducerEpochException("fenced"));
    } else if (kafka.refusing.containsKey(topic)) {
      return fail(send, kafka.refusing.get(topic));
    }
    long delay = Output.size(send.record()) * 1_000_000_000L / kafka.bytesPerSecond;
    mutedUntil =
        delay == 0 ? Long.MIN_VALUE : Math.max(mutedUntil, kafka.now - 2 * TICK.toNanos()) + delay;
    RecordMetadata where = kafka.append(send.record(), transaction());
    send.callback().onCompletion(where, null);
    return send.future().complete(where);
  }

  private boolean fail(Unanswered send, Exception cause) {
    poisoned = true;
    send.callback().onCompletion(null, cause);
    return send.future().completeExceptionally(cause);
  }

  @Override
  public void sendOffsetsToTransaction(
      Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
    request("sendOffsetsToTransaction");
    assertThat(offsets).as("without offsets the group's fence is skipped").isNotEmpty();
    FakeKafka.Transaction transaction = transaction();
    if (member.generationId() != kafka.generation
        || kafka.members.stream().noneMatch(known -> known.memberId.equals(member.memberId()))) {
      throw new KafkaException(new CommitFailedException());
    }
    transaction.offsets.putAll(offsets);
  }

  @Override
  public void commitTransaction() {
    request("commitTransaction");
    assertThat(poisoned || !unanswered.isEmpty())
        .as("a commit over sends that were not accepted")
        .isFalse();
    transaction();
    kafka.end(id, true);
    kafka.call("after commitTransaction");
  }

  @Override
  public void abortTransaction() {
    throw new AssertionError("after a commit that timed out, an abort is illegal");
  }

  @Override
  public void close(Duration timeout) {
    closed = true;
  }

  /** Waits for a broker that is frozen, as long as {@code max.block.ms} allows. */
  private void request(String name) {
    checkOpen();
    kafka.call(name);
    for (int ticks = 0; kafka.isFrozen(); ticks++) {
      if (ticks == 100) {
        throw new TimeoutException(name + " got no answer");
      }
      kafka.pass(TICK);
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the producer has been closed");
    }
  }

  private FakeKafka.Transaction transaction() {
    if (epoch != kafka.epochs.get(id)) {
      throw new KafkaException(new ProducerFencedException("fenced"));
    }
    return kafka.open.computeIfAbsent(
        id,
        unused -> {
          var transaction = new FakeKafka.Transaction();
          transaction.began = kafka.now;
          return transaction;
        });
  }
}
