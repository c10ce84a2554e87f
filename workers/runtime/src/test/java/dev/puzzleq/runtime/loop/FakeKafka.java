package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.state.Homes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * A broker in memory: logs with transactions, one consumer group, and a clock that calls move on.
 */
final class FakeKafka implements Cluster {
  static final int PARTITIONS = 3;
  static final long TRANSACTION_TIMEOUT = Duration.ofSeconds(10).toNanos();

  /** Records that were written outside a transaction have none. A marker has no record. */
  record Slot(ProducerRecord<byte[], byte[]> record, Transaction transaction) {}

  static final class Transaction {
    final Set<TopicPartition> partitions = new HashSet<>();
    final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    long began;
    long bytes;
    Boolean committed;
  }

  final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
  final Map<TopicPartition, Long> logStarts = new HashMap<>();
  final Map<String, Transaction> open = new HashMap<>();
  final Map<String, Integer> epochs = new HashMap<>();
  final List<FakeConsumer> members = new ArrayList<>();
  int generation;
  int shift;
  long now;
  long largestTransaction;

  /** Hears of each call to a client or the cluster, before and after it takes effect. */
  java.util.function.Consumer<String> onCall = call -> {};

  private final Map<TopicPartition, List<Slot>> logs = new HashMap<>();

  void call(String name) {
    pass(Duration.ofNanos(100_000));
    onCall.accept(name);
  }

  void pass(Duration time) {
    now += time.toNanos();
    for (String id : List.copyOf(open.keySet())) {
      if (now - open.get(id).began > TRANSACTION_TIMEOUT) {
        fence(id);
      }
    }
  }

  List<Slot> log(TopicPartition partition) {
    return logs.computeIfAbsent(partition, unused -> new ArrayList<>());
  }

  void append(ProducerRecord<byte[], byte[]> record, Transaction transaction) {
    var partition =
        new TopicPartition(
            record.topic(),
            record.partition() != null
                ? record.partition()
                : new Homes(PARTITIONS).of(record.key()));
    log(partition).add(new Slot(record, transaction));
    if (transaction != null) {
      transaction.partitions.add(partition);
      transaction.bytes += record.value() == null ? 0 : record.value().length;
    }
  }

  int fence(String transactionalId) {
    end(transactionalId, false);
    return epochs.merge(transactionalId, 1, Integer::sum);
  }

  void end(String transactionalId, boolean commit) {
    Transaction transaction = open.remove(transactionalId);
    if (transaction != null) {
      transaction.committed = commit;
      transaction.partitions.forEach(partition -> log(partition).add(new Slot(null, null)));
      largestTransaction = Math.max(largestTransaction, transaction.bytes);
      if (commit) {
        offsets.putAll(transaction.offsets);
      }
    }
  }

  OffsetAndMetadata stableOffset(TopicPartition partition, Duration timeout) {
    if (open.values().stream()
        .anyMatch(transaction -> transaction.offsets.containsKey(partition))) {
      pass(timeout);
      throw new TimeoutException("offsets are pending");
    }
    return offsets.get(partition);
  }

  void evict(FakeConsumer member) {
    members.removeIf(known -> known.instanceId.equals(member.instanceId));
    generation++;
  }

  /** Deals the partitions out differently. */
  void rebalance() {
    shift++;
    generation++;
  }

  List<ProducerRecord<byte[], byte[]>> committed(String topic) {
    return IntStream.range(0, PARTITIONS)
        .mapToObj(partition -> log(new TopicPartition(topic, partition)))
        .flatMap(List::stream)
        .filter(
            slot ->
                slot.record() != null
                    && (slot.transaction() == null
                        || Boolean.TRUE.equals(slot.transaction().committed)))
        .map(Slot::record)
        .toList();
  }

  @Override
  public TopicInfo describe(String topic) {
    call("describe");
    return new TopicInfo(
        topic, Uuid.ONE_UUID, PARTITIONS, Map.of("delete.retention.ms", "3600000"));
  }

  @Override
  public long highWatermark(TopicPartition partition) {
    call("highWatermark");
    return log(partition).size();
  }

  @Override
  public boolean isMember(ConsumerGroupMetadata member) {
    call("isMember");
    return members.stream().anyMatch(known -> known.memberId.equals(member.memberId()));
  }
}
