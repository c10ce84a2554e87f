package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.cli.common.TimeSpan;
import dev.puzzleq.cli.inspect.KeyScan.StoredKey;
import dev.puzzleq.cli.submit.JobLines;
import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Versions;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.KeyJobs;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code keys} and {@code grids} share: choosing keys, to list, export or delete them. */
abstract class KeyListing extends Inspection {
  /** Each can be 256 KB or more, and the size of a fetch bounds only their compressed bytes. */
  private static final int RECORDS_AT_ONCE = 100;

  private static final int DELETIONS_AT_ONCE = 1000;

  @Option(
      names = "--export",
      fallbackValue = "true",
      description = "Print the jobs that restore them through `submit`, anywhere.")
  boolean export;

  @Option(
      names = "--idle-for",
      paramLabel = "DURATION",
      converter = TimeSpan.class,
      description = "Only those that have not changed for this long, such as 30d.")
  @Nullable Duration idleFor;

  @Option(names = "--delete", description = "Delete what is listed, unless it changes first.")
  boolean delete;

  private final String noun;
  private final Report report;
  private final Set<String> missing = new LinkedHashSet<>();
  private final Deque<CompletableFuture<?>> deletions = new ArrayDeque<>();
  private final AtomicLong kept = new AtomicLong();
  private long exported;

  KeyListing(String noun, String... columns) {
    this.noun = noun;
    report = new Report(columns);
  }

  abstract List<Object> row(StoredKey key);

  Object base64(StoredKey key) {
    boolean needed = json && Report.text(key.name()).startsWith("hex:");
    return needed ? Base64.getEncoder().encodeToString(key.name()) : Report.ABSENT;
  }

  /** No names means all keys. */
  void run(Handler.Stateful puzzle, Set<String> names) {
    if (delete && (export || (names.isEmpty() && idleFor == null))) {
      throw new Exit(Exit.USAGE, "--delete needs names or --idle-for, and cannot go with --export");
    } else if (export || json) {
      Stderr.keepOutOfData();
    }
    if (export) {
      // First, so that a run that stops early leaves a file that submit refuses, not an empty one.
      Stdout.line(JobLines.firstOfExport(puzzle.name()));
      Stdout.flush();
    }
    missing.addAll(names);
    Set<Integer> damaged = Connection.use(kafka, it -> scan(puzzle, names.isEmpty(), it));
    // This comes after the output, since what is there may be all that can be saved.
    if (!damaged.isEmpty()) {
      throw new Exit(
          Exit.USAGE,
          "the state topic does not hold the state that was committed to partitions %s. All that it holds was printed, but that may have deleted keys or old state; if another replica is right, make that the leader and run this again"
              .formatted(damaged));
    } else if (!missing.isEmpty()) {
      String quoted = missing.stream().map(Printable::quote).collect(Collectors.joining(", "));
      throw new Exit(Exit.FAILED, "there is no " + noun + " " + quoted);
    } else if (kept.get() > 0) {
      throw new Exit(Exit.FAILED, "deleted what was listed, except for " + kept);
    }
  }

  /** Returns the partitions that are damaged. */
  private Set<Integer> scan(Handler.Stateful puzzle, boolean all, Connection connection) {
    String topic = connection.topics().state(puzzle.name());
    Optional<TopicInfo> state = connection.patiently(() -> connection.cluster().find(topic));
    if (state.isEmpty() && export) {
      // An export of no keys would pass for a backup.
      throw new Exit(Exit.USAGE, "the topic " + topic + " does not exist; check --topic-prefix");
    }
    Instant changedBy = idleFor == null ? Instant.MAX : Instant.now().minus(idleFor);
    ToLongFunction<TopicPartition> ends =
        it ->
            connection.patiently(
                () -> connection.cluster().offsetOf(Cluster.Mark.HIGH_WATERMARK, it));
    try (var reader = connection.reader("read_committed", RECORDS_AT_ONCE);
        var client = delete ? connection.client().build() : null) {
      var scan = new KeyScan(reader, ends, kafka.timeout(), Runtime.getRuntime().maxMemory() / 3);
      scan.forEach(
          state.map(TopicInfo::allPartitions).orElse(List.of()),
          key -> {
            if (all || missing.remove(Report.text(key.name()))) {
              List<Object> row = row(key);
              if (!key.changed().isAfter(changedBy)) {
                take(puzzle, key, row, client);
              }
            }
          });
      if (export) {
        printRestore(puzzle, null, scan.versionFloor, out -> {});
        Stdout.text(missing.isEmpty() ? JobLines.lastOfExport(exported) + "\n" : "");
      } else {
        report.endStream(json, noun + "s");
      }
      Stdout.flush();
      deletions.forEach(CompletableFuture::join);
      return scan.damaged;
    }
  }

  private void take(
      Handler.Stateful puzzle, StoredKey key, List<Object> row, @Nullable PuzzleClient deleter) {
    if (export) {
      printRestore(
          puzzle, key.name(), key.version(), out -> out.put("state", puzzle.export(key.entries())));
    } else {
      report.stream(json, noun + "s", row);
    }
    if (deleter != null) {
      report.flush(); // so that a run that stops early has named all that it deleted
      delete(puzzle, key.name(), key.version(), deleter);
    }
  }

  private void printRestore(Handler puzzle, byte @Nullable [] key, long version, Message state) {
    byte[] request =
        JsonOut.bytes(out -> state.write(out.put("op", KeyJobs.RESTORE).put("version", version)));
    Stdout.line(JobLines.ascii(JobLines.job(puzzle.name(), key, Map.of(), request)));
    exported++;
  }

  private void delete(Handler puzzle, byte[] key, long version, PuzzleClient client) {
    byte[] request =
        JsonOut.bytes(out -> out.put("op", KeyJobs.DELETE).put(Versions.IF_VERSION, version));
    var reply = client.sendJson(puzzle.name(), key, request, CallOptions.NONE);
    deletions.add(
        reply.thenAccept(
            it -> {
              Value answer = JsonIn.read(it.value()).root();
              if (answer.has("error")) {
                kept.incrementAndGet();
                Exit.say(
                    Printable.quote(Report.text(key))
                        + " was not deleted: "
                        + JobError.read(answer.get("error")).message());
              }
            }));
    if (deletions.size() > DELETIONS_AT_ONCE) {
      deletions.remove().join();
    }
  }
}
