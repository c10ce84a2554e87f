package dev.puzzleq.runtime;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.job.ReplyTopics;
import dev.puzzleq.runtime.state.Homes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a worker runs; docs/operations.md explains each setting.
 *
 * @param threads for each puzzle
 * @param quotaBytes for each home partition; null to derive it from the heap
 */
public record WorkerSettings(
    ClientSettings clients,
    Topics topics,
    ReplyTopics replyTopics,
    int threads,
    @Nullable String instanceId,
    boolean createTopics,
    int partitions,
    Optional<Short> replicationFactor,
    @Nullable Long quotaBytes) {
  public static final int DEFAULT_PARTITIONS = 6;

  /** A third of the heap holds state, so that one worker can take over every partition. */
  long quota(Homes homes) {
    return quotaBytes != null ? quotaBytes : heap() / 3 / homes.count();
  }

  long derivedCacheBytes() {
    return heap() / 8 / threads;
  }

  long batchBytes() {
    return Math.min(16L << 20, heap() / 48 / threads);
  }

  /** All that bounds the headers of records with no key and no value. A batch spans many polls. */
  int pollRecords() {
    return (int) Math.max(1, Math.min(500, heap() / 2 / threads / TopicInfo.MAX_RECORD_BYTES));
  }

  private static long heap() {
    return Runtime.getRuntime().maxMemory();
  }
}
