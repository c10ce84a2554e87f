package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The group's side of a thread: which partitions it owns, and the jobs polled from them. */
final class Lanes implements ConsumerRebalanceListener {
  private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);

  private final Map<TopicPartition, Lane> lanes = new LinkedHashMap<>();
  private final Consumer<byte[], byte[]> consumer;
  private final Cluster cluster;
  private final Meters meters;
  private boolean joined;
  private boolean heldBack;
  private boolean spoiled;

  Lanes(Consumer<byte[], byte[]> consumer, Cluster cluster, Meters meters) {
    this.consumer = consumer;
    this.cluster = cluster;
    this.meters = meters;
  }

  Collection<Lane> all() {
    return lanes.values();
  }

  /**
   * Throws if a lane was revoked with output in the open transaction, which then must not commit.
   */
  void checkIntact() {
    if (spoiled) {
      throw new CommitFailedException("a partition was revoked in the middle of a transaction");
    }
  }

  boolean joined() {
    return joined;
  }

  @Nullable Lane firstUnstarted() {
    for (Lane lane : all()) {
      if (!lane.started) {
        return lane;
      }
    }
    return null;
  }

  boolean hasBacklog() {
    for (Lane lane : all()) {
      if (!lane.waiting.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns whether jobs came. With a backlog it only keeps up with the group, and fetches none.
   */
  boolean poll(Duration timeout) {
    if (hasBacklog() != heldBack) {
      heldBack = !heldBack;
      all().forEach(this::regulate);
    }
    ConsumerRecords<byte[], byte[]> records;
    try {
      records = consumer.poll(heldBack ? Duration.ZERO : timeout);
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().forEach(this::skipGap);
      return false;
    } catch (FencedInstanceIdException e) {
      throw new CannotRun(
          "another worker has started with the same instance id, so this older one stops; give each its own",
          e);
    }
    records
        .nextOffsets()
        .forEach(
            (partition, next) -> receive(partition, records.records(partition), next.offset()));
    return !records.isEmpty();
  }

  private void receive(
      TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> jobs, long next) {
    Lane lane = lanes.get(partition);
    if (lane != null && lane.started) {
      lane.waiting.addAll(jobs);
      lane.polledTo = next;
    }
  }

  void start(Lane lane, long offset) {
    consumer.seek(lane.partition, offset);
    lane.polledTo = offset;
    lane.started = true;
    regulate(lane);
  }

  /** Forgets all that was not committed. Each lane starts again from what Kafka holds. */
  void reset() {
    spoiled = false;
    for (TopicPartition partition : List.copyOf(lanes.keySet())) {
      open(partition);
    }
  }

  long lag() {
    return all().stream()
        .filter(lane -> lane.started)
        .mapToLong(lane -> lane.waiting.size() + consumer.currentLag(lane.partition).orElse(0))
        .sum();
  }

  private void open(TopicPartition partition) {
    var lane = new Lane(partition);
    Lane old = lanes.put(partition, lane);
    if (old != null) {
      old.drop();
    }
    regulate(lane);
    // A stand-in, or poll() would itself wait for the group's offset and hold up the other lanes.
    consumer.seek(partition, 0);
  }

  private void regulate(Lane lane) {
    if (lane.started && !heldBack) {
      consumer.resume(List.of(lane.partition));
    } else {
      consumer.pause(List.of(lane.partition));
    }
  }

  /** No reset policy is set, because each of them would skip jobs in silence. */
  private void skipGap(TopicPartition partition, long offset) {
    Lane lane = lanes.get(partition);
    if (lane == null || !lane.started) {
      open(partition);
      return;
    }
    long first = requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
    Uuid topicId = cluster.describe(partition.topic()).id();
    if (!topicId.equals(lane.topicId)) {
      LOG.warn("{} was deleted and made again; reading it from the start", partition);
      lane.topicId = topicId;
      start(lane, first);
    } else if (offset < first) {
      LOG.warn(
          "lost up to {} jobs: offsets {} to {} of {} were deleted unread",
          first - offset,
          offset,
          first - 1,
          partition);
      meters.lost(first - offset);
      start(lane, first);
    } else {
      LOG.warn("{} no longer reaches offset {}; going on from its end", partition, offset);
      start(lane, Math.min(offset, cluster.highWatermark(partition)));
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    partitions.forEach(this::open);
    all().forEach(this::regulate); // a pause need not survive a rebalance
    if (!joined || !partitions.isEmpty()) {
      LOG.info("assigned partitions {}", numbers(lanes.keySet()));
    }
    joined = true;
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    for (TopicPartition partition : partitions) {
      Lane lane = lanes.remove(partition);
      if (lane != null) {
        spoiled |= lane.inTransaction;
        lane.drop();
      }
    }
    LOG.debug("gave up partitions {}", numbers(partitions));
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    LOG.warn(
        "the group dropped this worker, and with it partitions {}; joining again",
        numbers(partitions));
    onPartitionsRevoked(partitions);
    joined = false;
  }

  private static List<Integer> numbers(Collection<TopicPartition> partitions) {
    return partitions.stream().map(TopicPartition::partition).sorted().toList();
  }
}
