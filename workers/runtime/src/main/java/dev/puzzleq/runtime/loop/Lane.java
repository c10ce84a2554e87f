package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.job.Output;
import dev.puzzleq.runtime.state.Store;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * All that a thread holds for one request partition. Nothing here is true until it is committed, so
 * dropping a lane, on revocation or after a failure, undoes everything since the last commit.
 */
final class Lane {
  final TopicPartition partition;

  /** Polled, and not run yet. */
  final Queue<ConsumerRecord<byte[], byte[]>> waiting = new ArrayDeque<>();

  Output output = new Output();
  @Nullable Store store;
  Uuid topicId = Uuid.ZERO_UUID;

  /** False until the lane has its position and its state. */
  boolean started;

  /** Some of the output is in the open transaction, which so cannot commit without this lane. */
  boolean inTransaction;

  /** Where the consumer is. Markers and aborted jobs move this on with no record to show. */
  long polledTo;

  long committed;

  Lane(TopicPartition partition) {
    this.partition = partition;
  }

  /** The offset of the first job that has not been run. */
  long next() {
    ConsumerRecord<byte[], byte[]> job = waiting.peek();
    return job == null ? polledTo : job.offset();
  }

  /** Jobs count by themselves: a group offset that was reset ahead can equal the next one. */
  boolean advanced() {
    return started && (next() != committed || output.hasJobs());
  }

  long pendingBytes() {
    return output.bytes() + (store == null ? 0 : store.changedBytes());
  }

  void drop() {
    if (store != null) {
      store.release();
    }
  }
}
