package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.job.Solver;
import dev.puzzleq.runtime.send.Transactions;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** The storage of a stateless puzzle: a lane starts at the group's offset, and keeps nothing. */
record NoStorage(Solver solver) implements Storage, LaneState {
  @Override
  public LaneState open(TopicPartition partition) {
    return this;
  }

  @Override
  public void restore(List<Lane> restoring) {
    restoring.forEach(lane -> lane.restored(lane.groupOffset()));
  }

  @Override
  public OffsetAndMetadata send(Transactions transactions, Uuid requestTopicId, long nextOffset) {
    return new OffsetAndMetadata(nextOffset);
  }

  @Override
  public long changedBytes() {
    return 0;
  }

  @Override
  public void commit() {}

  @Override
  public void rollBack() {}

  @Override
  public void release(Predicate<TopicPartition> partitions) {}

  @Override
  public void checkBeforeCommit(List<Lane> lanes, boolean afterFailure) {}

  @Override
  public void keepHouse(List<Lane> running) {}

  @Override
  public void close() {}
}
