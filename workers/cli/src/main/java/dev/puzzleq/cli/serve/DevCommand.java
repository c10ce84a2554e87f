package dev.puzzleq.cli.serve;

import dev.puzzleq.broker.EmbeddedBroker;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.contracts.internal.Exit;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
    name = "dev",
    description = "Run a single-node Kafka on loopback and all workers, until stopped.",
    footer = "  puzzleq dev --data-dir ~/.puzzleq --gateway-port 8080")
public final class DevCommand implements Runnable {
  @Option(names = "--port", paramLabel = "PORT", description = "Kafka's port (default: 9092).")
  int port = 9092;

  @Option(
      names = "--data-dir",
      paramLabel = "DIR",
      description = "Keep topics and grids here (default: nowhere; they go when dev stops).")
  @Nullable Path dataDir;

  @Option(
      names = "--gateway-port",
      paramLabel = "PORT",
      description = "Also run the HTTP gateway, on this port of 127.0.0.1.")
  @Nullable Integer gatewayPort;

  @Mixin OriginOptions pages = new OriginOptions();

  @Mixin WorkerOptions options = new WorkerOptions();

  /** Takes out the worker's options that mean nothing for one worker on a broker of its own. */
  public static void dropClusterOptions(CommandSpec dev) {
    Stream.of(
            "--bootstrap-server",
            "--command-config",
            "--replication-factor",
            "--no-create-topics",
            "--instance-id")
        .map(dev::findOption)
        .forEach(dev::remove);
  }

  @Override
  public void run() {
    KafkaOptions.within("--port", port, 0, 65_535);
    Exit.refuse(
        gatewayPort == null && !pages.given.isEmpty(), "--allow-origin needs --gateway-port");
    // With an instance id, the worker gets its partitions back at once after kill -9.
    options.instanceId = "dev";
    Service.run(
        options,
        parts -> {
          var broker = parts.add(KafkaOptions.checked(() -> EmbeddedBroker.start(port, dataDir)));
          options.kafka.useBroker(broker.bootstrapServers());
          parts.add(new ReplyRetention(options.settings()));
        },
        gatewayPort == null
            ? null
            : GatewayCommand.local(gatewayPort, options.handlers(), pages.origins()));
  }
}
