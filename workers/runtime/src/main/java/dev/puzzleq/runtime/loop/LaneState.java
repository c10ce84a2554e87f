package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.job.Solver;
import dev.puzzleq.runtime.send.Transactions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;

/** What a lane's jobs keep between them: nothing, or a {@link StoredState}. */
interface LaneState {
  Solver solver();

  /** About how much the next transaction will write. */
  long changedBytes();

  /** Sends the changes since the last commit, and returns the offset to commit with them. */
  OffsetAndMetadata send(Transactions transactions, Uuid requestTopicId, long nextOffset);

  void commit();

  void rollBack();
}
