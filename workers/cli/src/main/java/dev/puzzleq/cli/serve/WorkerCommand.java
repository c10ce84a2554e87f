package dev.puzzleq.cli.serve;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "worker",
    description = {
      "Run workers against a Kafka cluster until stopped.",
      "Each option can also come from the environment, as PUZZLEQ_BOOTSTRAP_SERVER does."
    },
    footer = "  puzzleq worker --bootstrap-server kafka:9092 --instance-id w1 --http-port 8080")
public final class WorkerCommand implements Runnable {
  @Mixin WorkerOptions options = new WorkerOptions();

  @Override
  public void run() {
    Service.run(options, unused -> {}, null);
  }
}
