package dev.puzzleq.cli.serve;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "worker",
    description = {
      "Run workers against a Kafka cluster until stopped.",
      "Each option can also come from the environment, as PUZZLEQ_BOOTSTRAP_SERVER does."
    },
    footer = "  puzzleq worker --bootstrap-server kafka:9092 --instance-id w1 --http-port 8080")
public final class WorkerCommand implements Runnable {
  @Mixin WorkerOptions options = new WorkerOptions();

  @Option(
      names = "--trim-replies",
      fallbackValue = "true",
      description =
          "Keep 128 MB of replies on each partition of the response and reply topics, as dev does.")
  boolean trimReplies;

  @Override
  public void run() {
    Service.run(
        options,
        parts -> {
          if (trimReplies) {
            parts.add(new ReplyRetention(options.settings()));
          }
        },
        null);
  }
}
