package dev.puzzleq.cli.serve;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.embedded.EmbeddedBroker;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "dev",
    description = "Run a single-node Kafka on loopback and all workers, until stopped.",
    footer = "  puzzleq dev --data-dir ~/.puzzleq")
public final class DevCommand implements Runnable {
  @Option(names = "--port", paramLabel = "PORT", description = "Kafka's port (default: 9092).")
  int port = 9092;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Keep topics and grids here (default: nowhere; they go when dev stops).")
  @Nullable Path dataDir;

  @Mixin WorkerOptions options = new WorkerOptions();

  @Override
  public void run() {
    KafkaOptions.within("--port", port, 0, 65_535);
    // As a static member it has its partitions back at once after kill -9.
    options.instanceId = requireNonNullElse(options.instanceId, "dev");
    Service.run(
        options,
        parts ->
            options.kafka.useBroker(
                parts
                    .add(KafkaOptions.checked(() -> EmbeddedBroker.start(port, dataDir)))
                    .bootstrapServers()));
  }
}
