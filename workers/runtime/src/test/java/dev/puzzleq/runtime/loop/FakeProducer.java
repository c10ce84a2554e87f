package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.apache.kafka.common.errors.ProducerFencedException;

/**
 * A transactional producer of a {@link FakeKafka}, fenced by its epoch and by the group's
 * generation.
 */
final class FakeProducer extends MockProducer<byte[], byte[]> {
  private final FakeKafka kafka;
  private final String id;
  private int epoch;

  FakeProducer(FakeKafka kafka, String id) {
    this.kafka = kafka;
    this.id = id;
  }

  @Override
  public void initTransactions() {
    kafka.call("initTransactions");
    epoch = kafka.fence(id);
    kafka.call("after initTransactions");
  }

  @Override
  public void beginTransaction() {
    kafka.call("beginTransaction");
  }

  @Override
  public synchronized Future<RecordMetadata> send(
      ProducerRecord<byte[], byte[]> record, Callback callback) {
    kafka.call("send");
    kafka.append(record, transaction());
    return new CompletableFuture<>();
  }

  @Override
  public void sendOffsetsToTransaction(
      Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
    kafka.call("sendOffsetsToTransaction");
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
    kafka.call("commitTransaction");
    transaction();
    kafka.end(id, true);
    kafka.call("after commitTransaction");
  }

  @Override
  public void abortTransaction() {
    throw new AssertionError("after a commit that timed out, an abort is illegal");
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
