package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;

/**
 * A broker in memory: logs with transactions, one consumer group, and a clock that calls move on.
 */
final class FakeKafka {
  static final int PARTITIONS = 3;
  static final long START_MILLIS = 1_800_000_000_000L;
  static final long TRANSACTION_TIMEOUT = Duration.ofSeconds(10).toNanos();

  /** Records that were written outside a transaction have none. A marker has no record. */
  record Slot(ProducerRecord<byte[], byte[]> record, Transaction transaction, long millis) {
    boolean isDecided() {
      return transaction == null || transaction.committed != null;
    }

    boolean isCommitted() {
      return record != null && (transaction == null || Boolean.TRUE.equals(transaction.committed));
    }
  }

  static final class Transaction {
    final Set<TopicPartition> partitions = new HashSet<>();
    final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    long began;
    long ended;
    long bytes;
    Boolean committed;
  }

  final FakeCluster cluster = new FakeCluster(this);
  final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
  final Map<TopicPartition, Long> logStarts = new HashMap<>();

  /** Partitions whose pending offset no transaction will ever settle. */
  final Set<TopicPartition> withheld = new HashSet<>();

  final Map<String, Transaction> open = new HashMap<>();
  final Map<String, Integer> epochs = new HashMap<>();
  final List<FakeConsumer> members = new ArrayList<>();

  /** The topics that exist, with their ids. */
  final Map<String, Uuid> topics = new HashMap<>();

  final Map<String, Integer> fewerPartitions = new HashMap<>();

  /** The settings of the topics that have any. */
  final Map<String, Map<String, String>> configs = new HashMap<>();

  /** Topics that exist and answer every record with an error. */
  final Map<String, Exception> refusing = new HashMap<>();

  /** Topics that exist and never answer a record. */
  final Set<String> silent = new HashSet<>();

  int generation;

  /** The most slots that a consumer passes in one poll of one partition. */
  int slotsPerPoll = 4;

  int shift;
  long now;

  /** By how much the broker's and the workers' times of day are ahead of the true one. */
  long brokerAheadMillis;

  long workersAheadMillis;

  ToIntFunction<TopicPartition> leaders = partition -> 0;

  /** The same for the leader of each partition number, on top of the broker's. */
  final long[] leaderAheadMillis = new long[PARTITIONS];

  long frozenUntil;
  long bytesPerSecond = Long.MAX_VALUE / 1000;
  long largestTransaction;

  /** Hears of each call to a client or the cluster, before and after it takes effect. */
  java.util.function.Consumer<String> onCall = call -> {};

  private final Map<TopicPartition, List<Slot>> logs = new HashMap<>();
  private int topicsMade;

  /** Makes the topic, or makes it again, empty. */
  void create(String topic) {
    topics.put(topic, new Uuid(7, ++topicsMade));
    logs.keySet().removeIf(partition -> partition.topic().equals(topic));
    offsets.keySet().removeIf(partition -> partition.topic().equals(topic));
  }

  /** Keeps each key's last committed record, and then drops the tombstones too. */
  void compact(String topic) {
    for (int number = 0; number < PARTITIONS; number++) {
      List<Slot> log = log(new TopicPartition(topic, number));
      int stable = (int) log.stream().takeWhile(Slot::isDecided).count();
      var later = new HashSet<Bytes>();
      for (int at = stable - 1; at >= 0; at--) {
        Slot slot = log.get(at);
        if (slot.isCommitted()
            && (!later.add(Bytes.wrap(slot.record().key())) || slot.record().value() == null)) {
          log.set(at, new Slot(null, null, slot.millis()));
        }
      }
    }
  }

  /**
   * Takes a replica of the partition away. Running the result brings it back as the leader: it
   * keeps what it had, and copies the rest from the present leader.
   */
  Runnable takeReplicaAway(TopicPartition partition) {
    List<Slot> had = List.copyOf(log(partition));
    return () -> Collections.copy(log(partition), had);
  }

  void call(String name) {
    pass(Duration.ofNanos(100_000));
    onCall.accept(name);
  }

  /** Runs the action inside the next call of this name. */
  void once(String name, Runnable action) {
    var due = new AtomicBoolean(true);
    onCall =
        call -> {
          if (call.equals(name) && due.getAndSet(false)) {
            action.run();
          }
        };
  }

  void pass(Duration time) {
    now += time.toNanos();
    for (String id : List.copyOf(open.keySet())) {
      if (now - open.get(id).began > TRANSACTION_TIMEOUT) {
        fence(id);
      }
    }
    cluster.deliverAnswers();
  }

  long millis() {
    return START_MILLIS + now / 1_000_000;
  }

  /** Steps both times of day, as when the broker and the workers share a machine. */
  void stepClocks(Duration by) {
    brokerAheadMillis += by.toMillis();
    workersAheadMillis += by.toMillis();
  }

  /** As retention does: it leaves no record before the partition's end. */
  void deleteRecords(TopicPartition partition) {
    log(partition).replaceAll(slot -> new Slot(null, null, slot.millis()));
    logStarts.put(partition, (long) log(partition).size());
  }

  boolean isFrozen() {
    return now < frozenUntil;
  }

  List<Slot> log(TopicPartition partition) {
    return logs.computeIfAbsent(partition, unused -> new ArrayList<>());
  }

  RecordMetadata append(ProducerRecord<byte[], byte[]> record, Transaction transaction) {
    int number =
        record.partition() != null
            ? record.partition()
            : Utils.toPositive(Utils.murmur2(requireNonNullElse(record.key(), new byte[0])))
                % PARTITIONS;
    var partition = new TopicPartition(record.topic(), number);
    log(partition)
        .add(
            new Slot(
                record, transaction, millis() + brokerAheadMillis + leaderAheadMillis[number]));
    if (transaction != null) {
      transaction.partitions.add(partition);
      transaction.bytes += record.value() == null ? 0 : record.value().length;
    }
    return new RecordMetadata(partition, log(partition).size() - 1, 0, millis(), 0, 0);
  }

  int fence(String transactionalId) {
    end(transactionalId, false);
    return epochs.merge(transactionalId, 1, Integer::sum);
  }

  void end(String transactionalId, boolean commit) {
    Transaction transaction = open.remove(transactionalId);
    if (transaction != null) {
      transaction.committed = commit;
      transaction.ended = now;
      transaction.partitions.forEach(
          partition -> log(partition).add(new Slot(null, null, millis())));
      largestTransaction = Math.max(largestTransaction, transaction.bytes);
      if (commit) {
        offsets.putAll(transaction.offsets);
      }
    }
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

  List<Slot> committed(String topic) {
    return IntStream.range(0, PARTITIONS)
        .mapToObj(partition -> log(new TopicPartition(topic, partition)))
        .flatMap(List::stream)
        .filter(Slot::isCommitted)
        .toList();
  }
}
