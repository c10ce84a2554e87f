package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.Home;
import dev.puzzleq.runtime.state.StateTopic;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One thread's lanes: one for each partition that the group has given it. A state outlives its lane
 * when the group drops the worker, so that a partition that comes back needs only the topic's tail.
 */
final class Lanes {
  private final Map<TopicPartition, Lane> lanes = new LinkedHashMap<>();
  private final Map<TopicPartition, Home> parked = new HashMap<>();
  private final Wiring wiring;

  Lanes(Wiring wiring) {
    this.wiring = wiring;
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

  List<Home> homes() {
    return homesOf(all());
  }

  List<Home> runningHomes() {
    return homesOf(in(Lane.Phase.RUNNING));
  }

  static List<Home> homesOf(Collection<Lane> some) {
    return some.stream().flatMap(lane -> lane.home().stream()).toList();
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
    for (TopicPartition partition : partitions) {
      Home home = parked.remove(partition);
      StateTopic state = wiring.state();
      if (home == null && state != null && wiring.handler() instanceof Handler.Stateful keyed) {
        int number = partition.partition();
        home = new Home(keyed, state, wiring.limits(), number, wiring.calendar(), wiring.clock());
      }
      lanes.put(partition, new Lane(partition, wiring, home));
    }
  }

  void remove(Collection<TopicPartition> partitions) {
    partitions.forEach(lanes::remove);
  }

  /** Ends every lane but keeps its state, since the group often gives the partition back. */
  void park() {
    all().forEach(lane -> lane.home().ifPresent(home -> parked.put(lane.partition(), home)));
    lanes.clear();
  }

  void releaseParked() {
    parked.clear();
  }

  /** Begins every lane anew, with the state that it has. No batch may be in hand. */
  void startOver() {
    List<TopicPartition> partitions = List.copyOf(partitions());
    park();
    add(partitions);
  }
}
