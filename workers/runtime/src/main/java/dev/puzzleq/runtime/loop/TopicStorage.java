package dev.puzzleq.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.runtime.job.TopicFacts;
import dev.puzzleq.runtime.state.Receipts;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.common.TopicPartition;

/**
 * Owns the state of one thread's lanes, which a compacted topic backs. A state outlives its lane
 * when the group drops the worker, so that a partition that comes back needs only the topic's tail.
 */
final class TopicStorage implements Storage {
  private final Puzzle.Stateful puzzle;
  private final Wiring wiring;
  private final Map<TopicPartition, StoredState> states = new HashMap<>();
  private final Restore restore;
  private final ReceiptHorizon horizon;

  TopicStorage(Puzzle.Stateful puzzle, Wiring wiring, TopicFacts facts) {
    this.puzzle = puzzle;
    this.wiring = wiring;
    this.restore = new Restore(puzzle, wiring, this::stateOf);
    this.horizon = new ReceiptHorizon(wiring, facts);
  }

  @Override
  public LaneState open(TopicPartition partition) {
    return states.computeIfAbsent(
        partition, unused -> new StoredState(puzzle, partition.partition(), wiring.calendar()));
  }

  private StoredState stateOf(Lane lane) {
    return requireNonNull(states.get(lane.partition()));
  }

  @Override
  public void release(Predicate<TopicPartition> partitions) {
    for (TopicPartition partition : states.keySet().stream().filter(partitions).toList()) {
      requireNonNull(states.remove(partition)).clear();
    }
  }

  @Override
  public void restore(List<Lane> restoring) {
    restore.advance(restoring);
  }

  /**
   * A producer carries on into a topic that was deleted and made again. Records that land before
   * the known end show that for free. The topic's id is asked for only if there is no known end, or
   * if aborted records may have filled the new topic up to it.
   */
  @Override
  public void checkBeforeCommit(List<Lane> lanes, boolean afterFailure) {
    List<StoredState> sent = lanes.stream().map(this::stateOf).toList();
    if (afterFailure || !sent.stream().allMatch(StoredState::sentPastKnownEnd)) {
      restore.checkSameTopic(wiring.cluster().describe(puzzle.topic().name()));
      sent.forEach(StoredState::checkNotTruncated);
    }
  }

  @Override
  public void keepHouse(List<Lane> running) {
    List<Receipts> receipts = running.stream().map(lane -> stateOf(lane).receipts()).toList();
    if (receipts.stream().anyMatch(partition -> partition.count() > 0)) {
      horizon
          .advance()
          .ifPresent(millis -> receipts.forEach(partition -> partition.expire(millis)));
    }
    wiring
        .meters()
        .sampleState(states.values().stream().map(StoredState::store).toList(), receipts);
  }

  @Override
  public void close() {
    puzzle.reader().close(CloseOptions.timeout(Duration.ZERO));
  }
}
