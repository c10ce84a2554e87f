package dev.puzzleq.cli.submit;

import dev.puzzleq.broker.EmbeddedBroker;
import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "submit",
    description = {
      "Send jobs, and print one reply a line in the same order.",
      "A job is a request with more fields: \"puzzle\" and, if needed, \"key\" (or \"keyBase64\") and \"headers\", an object of strings.",
      "An export of `keys` or `grids` is checked to its end first. If it is cut short, none of it is sent."
    },
    footer = {
      "  puzzleq submit --embedded examples/jobs.jsonl",
      "  echo '{\"puzzle\":\"dice\",\"route\":\"5X-YYX+Y\"}' | puzzleq submit"
    })
public final class SubmitCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "JSON Lines or a JSON array (default: standard input).")
  @Nullable Path file;

  @Option(
      names = "--embedded",
      fallbackValue = "true",
      description = "Start a broker and workers for this run alone.")
  boolean embedded;

  @Mixin ClientOptions kafka = new ClientOptions();

  @Override
  public Integer call() {
    Duration timeout = kafka.timeout();
    try (var parts = new Parts(false)) {
      Path path = file == null || file.toString().equals("-") ? null : file;
      CheckedJobs jobs = new CheckedJobs(JobFile.open(path), Duration.ofSeconds(3));
      if (embedded) {
        startEmbedded(parts);
      }
      return Connection.use(
          kafka, connection -> new Submission(jobs, connection, parts, timeout).run());
    }
  }

  private void startEmbedded(Parts parts) {
    Topics topics = kafka.topics();
    kafka.settings();
    kafka.useBroker(parts.add(KafkaOptions.checked(EmbeddedBroker::start)).bootstrapServers());
    Worker worker =
        Worker.start(
            WorkerSettings.of(kafka.settings(), topics).withPartitions(1), Puzzles.all(), null);
    // Leaving the groups in good order takes over a second, and they end with the broker anyway.
    parts.add(() -> new Thread(worker::close).start());
  }
}
