package dev.puzzleq.cli.serve;

import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.PuzzleName;
import dev.puzzleq.cli.common.TimeSpan;
import dev.puzzleq.cli.common.TopicOptions;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.WorkerSettings;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.reply.ReplyTopics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code worker} and {@code dev} share. */
final class WorkerOptions {
  enum LogFormat {
    TEXT,
    JSON
  }

  @Mixin KafkaOptions kafka = new KafkaOptions();

  @Option(
      names = "--puzzles",
      paramLabel = "PUZZLE",
      split = ",",
      converter = PuzzleName.class,
      completionCandidates = PuzzleName.class,
      description = "The puzzles to serve (default: all).")
  List<String> puzzles = new ArrayList<>();

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Threads for each puzzle (default: 1).")
  int threads = 1;

  @Option(
      names = "--instance-id",
      paramLabel = "ID",
      description =
          "A unique name that this worker keeps across restarts, so that it gets its partitions back at once.")
  @Nullable String instanceId;

  @Mixin TopicOptions creation = new TopicOptions();

  @Option(
      names = "--no-create-topics",
      fallbackValue = "true",
      description = "Refuse to start if a topic is missing.")
  boolean noCreateTopics;

  @Option(
      names = "--reply-topics",
      paramLabel = "GLOB",
      split = ",",
      description =
          "Topics that jobs may name for replies (default: PREFIX.replies.*,PREFIX.*.requests-replies,PREFIX.*.requests.reply).")
  List<String> replyTopics = new ArrayList<>();

  @Option(
      names = "--grid-quota",
      paramLabel = "SIZE",
      description =
          "Memory for a keyed puzzle's state on each partition, such as 64m (default: a third of the heap, shared among the keyed puzzles and their partitions).")
  @Nullable String gridQuota;

  @Option(
      names = "--receipt-quota",
      paramLabel = "SIZE",
      description =
          "Memory for idempotency receipts on each partition, such as 32m (default: derived from the heap).")
  @Nullable String receiptQuota;

  @Option(
      names = "--idempotency-window",
      paramLabel = "DURATION",
      converter = TimeSpan.class,
      description =
          "How long a retry with the same idempotency key is recognized, such as 2s or 24h (default: 10m).")
  Duration idempotencyWindow = WorkerSettings.Quotas.DEFAULT.idempotencyWindow();

  @Option(
      names = "--skip-job",
      paramLabel = "PLACE",
      split = ",",
      description =
          "Answer the job at TOPIC-PARTITION@OFFSET with an error and a dead letter, and do not run it.")
  List<String> skippedJobs = new ArrayList<>();

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "Serve /health/live, /health/ready and /metrics.")
  @Nullable Integer httpPort;

  @Option(
      names = "--http-host",
      paramLabel = "HOST",
      description = "Where to serve them (default: 127.0.0.1).")
  String httpHost = Http.LOOPBACK;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  LogFormat logFormat = LogFormat.TEXT;

  List<Handler> handlers() {
    return Puzzles.all().stream()
        .filter(handler -> puzzles.isEmpty() || puzzles.contains(handler.name()))
        .toList();
  }

  WorkerSettings settings() {
    if (instanceId != null && !instanceId.matches("[A-Za-z0-9._-]{1,200}")) {
      throw new Exit(
          Exit.USAGE,
          "--instance-id must be 1 to 200 letters, digits, dots, dashes and underscores");
    }
    Topics topics = kafka.topics();
    for (String place : skippedJobs) {
      if (!place.matches(
          Pattern.quote(topics.prefix()) + "\\.[^.]+\\.requests-(0|[1-9]\\d*)@(0|[1-9]\\d*)")) {
        throw new Exit(
            Exit.USAGE,
            "--skip-job is %s; give a place as the log does, such as %s-3@120"
                .formatted(Printable.quote(place), topics.requests("dice")));
      }
    }
    List<String> globs =
        replyTopics.isEmpty()
            ? ReplyTopics.defaultGlobs(topics)
            : replyTopics.stream().map(String::strip).toList();
    return new WorkerSettings(
        kafka.settings(),
        topics,
        KafkaOptions.checked(() -> new ReplyTopics(topics, globs)),
        KafkaOptions.within("--threads", threads, 1, 256),
        instanceId,
        new WorkerSettings.NewTopics(
            !noCreateTopics, creation.partitions(), creation.replicationFactor()),
        new WorkerSettings.Quotas(
            bytes("--grid-quota", gridQuota),
            bytes("--receipt-quota", receiptQuota),
            idempotencyWindow),
        Set.copyOf(skippedJobs));
  }

  private static @Nullable Long bytes(String option, @Nullable String size) {
    if (size == null) {
      return null;
    }
    Matcher parts =
        Pattern.compile("([1-9]\\d{0,8})([kmg]?)").matcher(size.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new Exit(
          Exit.USAGE,
          option + " is " + Printable.quote(size) + "; give a size such as 500k, 64m or 2g");
    }
    return Long.parseLong(parts.group(1))
        << (10 * List.of("", "k", "m", "g").indexOf(parts.group(2)));
  }
}
