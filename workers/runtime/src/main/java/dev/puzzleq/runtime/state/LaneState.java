package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Outcome;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A handler, with whatever the jobs of one request partition keep between them. The defaults keep
 * nothing, which suits a stateless puzzle; {@link StoredState} is for the others.
 *
 * <p>For each job the runner calls {@link #replay} and, unless that answers it, {@link #visit}. A
 * job that stays then goes through {@link #solve}, and either {@link #keep} or {@link #discard}.
 * Each batch ends in {@link #commit} or {@link #rollBack}.
 */
public interface LaneState {
  static LaneState of(Handler.Stateless handler) {
    return (job, request) -> Outcome.of(handler.handle(request));
  }

  /** The request partition that has to run this job. */
  default int homeOf(Job job) {
    return job.record.partition();
  }

  /** For a job that is about to be forwarded: how long it has waited, if its home has to know. */
  default OptionalLong waitOf(Job job) {
    return OptionalLong.empty();
  }

  /** The outcome of the earlier job that this one is a retry of, or null if there is none. */
  default @Nullable Outcome replay(Job job, @Nullable Bytes idempotencyKey, JsonIn json) {
    return null;
  }

  /** For a job that has to visit every home: takes its visit, and says where it goes next. */
  default OptionalInt visit(Job job, Value request) {
    return OptionalInt.empty();
  }

  /** A failure that has to be kept is returned; any other is thrown. */
  Outcome solve(Job job, Value request);

  /**
   * Lets the job take effect, or throws a rejection.
   *
   * @param maxRecordBytes the size limit of each of the deployment's topics
   */
  default void keep(Outcome outcome, ToIntFunction<String> maxRecordBytes) {}

  default void discard() {}

  /** About how much the next transaction will write. */
  default long changedBytes() {
    return 0;
  }

  /**
   * Sends the changes since the last commit. Returns the id of the topic that took them, or an
   * empty string.
   */
  default String send(
      Function<ProducerRecord<byte[], byte[]>, Future<RecordMetadata>> transaction,
      Uuid requestTopicId,
      long nextOffset) {
    return "";
  }

  default void sendEvents(
      java.util.function.Consumer<ProducerRecord<byte[], byte[]>> transaction) {}

  default void commit() {}

  default void rollBack() {}
}
