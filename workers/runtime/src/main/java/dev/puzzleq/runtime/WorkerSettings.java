package dev.puzzleq.runtime;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.runtime.reply.ReplyTopics;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a worker runs. Start from {@link #of} and change what differs; docs/operations.md explains
 * each setting.
 *
 * @param threads for each puzzle
 * @param skippedJobs the places of jobs that get an error in place of a run
 */
public record WorkerSettings(
    ClientSettings clients,
    Topics topics,
    ReplyTopics replyTopics,
    int threads,
    @Nullable String instanceId,
    NewTopics newTopics,
    Quotas quotas,
    Set<String> skippedJobs) {
  public static final int DEFAULT_PARTITIONS = 6;

  /** Whether the worker creates the topics that are missing, and how. */
  public record NewTopics(boolean create, int partitions, Optional<Short> replicationFactor) {}

  /**
   * How much a stateful puzzle may keep on each home partition. A quota that is null is derived
   * from the heap.
   */
  public record Quotas(
      @Nullable Long stateBytes, @Nullable Long receiptBytes, Duration idempotencyWindow) {
    public static final Quotas DEFAULT = new Quotas(null, null, Duration.ofMinutes(10));
  }

  /** The defaults. */
  public static WorkerSettings of(ClientSettings clients, Topics topics) {
    return new WorkerSettings(
        clients,
        topics,
        new ReplyTopics(topics, ReplyTopics.defaultGlobs(topics)),
        1,
        null,
        new NewTopics(true, DEFAULT_PARTITIONS, Optional.empty()),
        Quotas.DEFAULT,
        Set.of());
  }

  public WorkerSettings withPartitions(int partitions) {
    var creation = new NewTopics(true, partitions, Optional.empty());
    return new WorkerSettings(
        clients, topics, replyTopics, threads, instanceId, creation, quotas, skippedJobs);
  }
}
