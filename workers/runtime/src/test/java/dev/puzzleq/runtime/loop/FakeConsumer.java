package dev.puzzleq.runtime.loop;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.record.TimestampType;

/** A read-committed consumer of a {@link FakeKafka}, which rebalances cooperatively inside poll. */
final class FakeConsumer extends MockConsumer<byte[], byte[]> {
  static final int RECORDS_PER_POLL = 100;

  long metadataUpdates;
  private Uuid topicId;

  String memberId = "";
  long longestGap;
  int askedToRejoin;
  boolean fenced;

  private final FakeKafka kafka;
  final String instanceId;
  private final Map<TopicPartition, Long> positions = new LinkedHashMap<>();
  private final Set<TopicPartition> paused = new HashSet<>();
  private ConsumerRebalanceListener listener;
  private String topic;
  private int generation = -1;
  private long lastPoll = -1;

  FakeConsumer(FakeKafka kafka, String instanceId) {
    super("none");
    this.kafka = kafka;
    this.instanceId = instanceId;
  }

  @Override
  public void subscribe(Collection<String> topics, ConsumerRebalanceListener listener) {
    this.topic = topics.iterator().next();
    this.listener = listener;
  }

  @Override
  public synchronized void assign(Collection<TopicPartition> partitions) {
    positions.clear();
    partitions.forEach(partition -> positions.put(partition, null));
  }

  @Override
  public synchronized void unsubscribe() {
    positions.clear();
  }

  @Override
  public synchronized ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    longestGap = lastPoll < 0 ? 0 : Math.max(longestGap, kafka.now - lastPoll);
    kafka.call(listener == null ? "poll state" : "poll");
    if (kafka.isFrozen()) {
      kafka.pass(timeout);
      lastPoll = kafka.now;
      return ConsumerRecords.empty();
    }
    if (listener != null) {
      if (!Objects.equals(topicId, kafka.topics.get(topic))) {
        topicId = kafka.topics.get(topic);
        metadataUpdates++;
      }
      keepUpWithGroup();
    }
    var records = new HashMap<TopicPartition, List<ConsumerRecord<byte[], byte[]>>>();
    var next = new HashMap<TopicPartition, OffsetAndMetadata>();
    for (TopicPartition partition : positions.keySet()) {
      if (!paused.contains(partition)
          && (positions.get(partition) < kafka.logStarts.getOrDefault(partition, 0L)
              || positions.get(partition) > kafka.log(partition).size())) {
        throw new OffsetOutOfRangeException(Map.of(partition, positions.get(partition)));
      }
    }
    positions.keySet().stream()
        .filter(partition -> !paused.contains(partition))
        .forEach(partition -> fetch(partition, records, next));
    if (next.isEmpty()) {
      kafka.pass(timeout);
    }
    lastPoll = kafka.now;
    return new ConsumerRecords<>(records, next);
  }

  /**
   * By default it passes few slots at a time, so that polls come back empty well before the end.
   */
  private void fetch(
      TopicPartition partition,
      Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records,
      Map<TopicPartition, OffsetAndMetadata> next) {
    List<FakeKafka.Slot> log = kafka.log(partition);
    long from = positions.get(partition);
    int room = RECORDS_PER_POLL - records.values().stream().mapToInt(List::size).sum();
    for (long at = from;
        at < Math.min(log.size(), from + Math.min(room, kafka.slotsPerPoll));
        at++) {
      FakeKafka.Slot slot = log.get((int) at);
      if (!slot.isDecided()) {
        return;
      }
      if (slot.isCommitted()) {
        var record =
            new ConsumerRecord<>(
                partition.topic(),
                partition.partition(),
                at,
                slot.millis(),
                TimestampType.LOG_APPEND_TIME,
                -1,
                -1,
                slot.record().key(),
                slot.record().value(),
                slot.record().headers(),
                Optional.empty());
        records.computeIfAbsent(partition, unused -> new ArrayList<>()).add(record);
      }
      positions.put(partition, at + 1);
      next.put(partition, new OffsetAndMetadata(at + 1));
    }
  }

  @Override
  public void enforceRebalance(String reason) {
    askedToRejoin++;
  }

  private void keepUpWithGroup() {
    if (fenced) {
      throw new FencedInstanceIdException("fenced");
    }
    if (!kafka.members.contains(this)) {
      join();
    }
    List<FakeConsumer> group = kafka.members.stream().filter(it -> it.topic.equals(topic)).toList();
    int rank = group.indexOf(this);
    Predicate<TopicPartition> due =
        partition -> (partition.partition() + kafka.shift) % group.size() == rank;
    List<TopicPartition> revoked = positions.keySet().stream().filter(due.negate()).toList();
    List<TopicPartition> added =
        IntStream.range(0, FakeKafka.PARTITIONS)
            .mapToObj(number -> new TopicPartition(topic, number))
            .filter(
                due.and(
                    partition ->
                        kafka.members.stream()
                            .noneMatch(member -> member.positions.containsKey(partition))))
            .toList();
    if (generation != kafka.generation || !added.isEmpty()) {
      generation = kafka.generation;
      // As Kafka does, it ends the rebalance whatever the listener throws, and then wraps that.
      RuntimeException thrown = null;
      try {
        listener.onPartitionsRevoked(revoked);
      } catch (RuntimeException e) {
        thrown = e;
      }
      revoked.forEach(positions::remove);
      added.forEach(partition -> positions.put(partition, null));
      paused.clear();
      try {
        listener.onPartitionsAssigned(added);
      } catch (RuntimeException e) {
        thrown = thrown == null ? e : thrown;
      }
      if (thrown != null) {
        throw thrown instanceof KafkaException
            ? thrown
            : new KafkaException("User rebalance callback throws an error", thrown);
      }
    }
  }

  private void join() {
    listener.onPartitionsLost(List.copyOf(positions.keySet()));
    positions.clear();
    kafka.members.stream()
        .filter(member -> member.instanceId.equals(instanceId))
        .forEach(member -> member.fenced = true);
    kafka.members.removeIf(member -> member.fenced);
    kafka.members.add(this);
    memberId = instanceId + "-" + ++kafka.generation;
  }

  @Override
  public synchronized void seek(TopicPartition partition, long offset) {
    checkAssigned(List.of(partition));
    positions.put(partition, offset);
  }

  private void checkAssigned(Collection<TopicPartition> partitions) {
    if (!positions.keySet().containsAll(partitions)) {
      throw new IllegalStateException("No current assignment for partition " + partitions);
    }
  }

  Set<TopicPartition> owned() {
    return Set.copyOf(positions.keySet());
  }

  boolean hasCaughtUp() {
    return generation == kafka.generation;
  }

  @Override
  public synchronized void close(CloseOptions options) {
    if (options.groupMembershipOperation() == CloseOptions.GroupMembershipOperation.LEAVE_GROUP) {
      kafka.evict(this);
    }
  }

  @Override
  public synchronized void pause(Collection<TopicPartition> partitions) {
    checkAssigned(partitions);
    paused.addAll(partitions);
  }

  @Override
  public synchronized void resume(Collection<TopicPartition> partitions) {
    paused.removeAll(partitions);
  }

  @Override
  public OptionalLong currentLag(TopicPartition partition) {
    return OptionalLong.of(kafka.log(partition).size() - positions.get(partition));
  }

  @Override
  @SuppressWarnings("removal") // only a real consumer is meant to make one
  public ConsumerGroupMetadata groupMetadata() {
    return new ConsumerGroupMetadata("group", generation, memberId, Optional.of(instanceId));
  }
}
