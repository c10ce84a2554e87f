package dev.puzzleq.cli.common;

import dev.puzzleq.runtime.WorkerSettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How missing topics are created. */
public final class TopicOptions {
  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Partitions of each topic that is created (default: 6).")
  int partitions = WorkerSettings.DEFAULT_PARTITIONS;

  @Option(
      names = "--replication-factor",
      paramLabel = "N",
      description =
          "Replicas of each topic that is created (default: 3, or one on each of fewer brokers, or the brokers' default if that is more).")
  @Nullable Integer replicationFactor;

  public int partitions() {
    return KafkaOptions.within("--partitions", partitions, 1, 10_000);
  }

  public Optional<Short> replicationFactor() {
    return Optional.ofNullable(replicationFactor)
        .map(n -> (short) KafkaOptions.within("--replication-factor", n, 1, 100));
  }
}
