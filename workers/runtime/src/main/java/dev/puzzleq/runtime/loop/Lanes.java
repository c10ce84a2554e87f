package dev.puzzleq.runtime.loop;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Owns the set of one thread's lanes: one for each partition that the group has given it. */
final class Lanes {
  private final Map<TopicPartition, Lane> lanes = new LinkedHashMap<>();
  private final Consumer<byte[], byte[]> consumer;
  private final Storage storage;

  Lanes(Consumer<byte[], byte[]> consumer, Storage storage) {
    this.consumer = consumer;
    this.storage = storage;
  }

  Collection<Lane> all() {
    return lanes.values();
  }

  Set<TopicPartition> partitions() {
    return lanes.keySet();
  }

  @Nullable Lane of(TopicPartition partition) {
    return lanes.get(partition);
  }

  List<Lane> in(Lane.Phase phase) {
    return all().stream().filter(lane -> lane.phase() == phase).toList();
  }

  boolean any(Predicate<Lane> test) {
    for (Lane lane : all()) {
      if (test.test(lane)) {
        return true;
      }
    }
    return false;
  }

  void add(Collection<TopicPartition> partitions) {
    all().forEach(Lane::renewPause);
    for (TopicPartition partition : partitions) {
      lanes.put(partition, new Lane(partition, consumer, storage.open(partition)));
    }
  }

  void remove(Collection<TopicPartition> partitions) {
    partitions.forEach(lanes::remove);
    storage.release(partitions::contains);
  }

  /** Ends every lane but keeps its state, since the group often gives the partition back. */
  void park() {
    lanes.clear();
  }

  void releaseParked() {
    storage.release(partition -> !lanes.containsKey(partition));
  }
}
