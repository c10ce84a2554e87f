package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.PictureName;
import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.cli.common.TimeSpan;
import dev.puzzleq.cli.inspect.KeyScan.Key;
import dev.puzzleq.cli.submit.JobLines;
import dev.puzzleq.contest.picture.GridPicture;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.handlers.wallgrid.GridSnapshot;
import dev.puzzleq.handlers.wallgrid.WallgridHandler;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.KeyJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "grids",
    description = "List, draw or export the grids, as committed to the state topic.",
    footer = {
      "  puzzleq grids --idle-for 30d",
      "  puzzleq grids castle --picture castle.svg",
      "  puzzleq grids --export > backup.jsonl"
    })
public final class GridsCommand extends Inspection {
  /** Each can be 256 KB or more, and the size of a fetch bounds only their compressed bytes. */
  private static final int RECORDS_AT_ONCE = 100;

  @Parameters(
      paramLabel = "NAME",
      description = "These grids alone, as the listing names them, with rooms and floor cells.")
  List<String> names = new ArrayList<>();

  @Option(
      names = "--export",
      fallbackValue = "true",
      description = "Print the jobs that rebuild the grids through `submit`, anywhere.")
  boolean export;

  @Option(
      names = "--picture",
      paramLabel = "FILE",
      converter = PictureName.class,
      description = "Draw the one grid that is named, as SVG.")
  @Nullable Path picture;

  @Option(
      names = "--idle-for",
      paramLabel = "DURATION",
      converter = TimeSpan.class,
      description = "Only grids that have not changed for this long, such as 30d.")
  @Nullable Duration idleFor;

  private final Set<String> wanted = new HashSet<>();
  private final Set<String> missing = new LinkedHashSet<>();
  private final Handler.Stateful handler = new WallgridHandler();
  private long jobsPrinted;

  @Override
  public void run() {
    if (export || json) {
      Stderr.keepOutOfData();
    }
    wanted.addAll(names);
    missing.addAll(names);
    if (picture != null && wanted.size() != 1) {
      throw new Exit(Exit.USAGE, "--picture draws one grid; give exactly one NAME");
    }
    if (export) {
      // First, so that a run that stops early leaves a file that submit refuses, not an empty one.
      Stdout.line(JobLines.firstOfExport(handler.name()));
      Stdout.flush();
    }
    Set<Integer> damaged = Connection.use(kafka, this::scan);
    // This comes after the output, since what is there may be all that can be saved.
    if (!damaged.isEmpty()) {
      throw new Exit(
          Exit.USAGE,
          "the state topic does not hold the state that was committed to partitions %s. All that it holds was printed, but that may have deleted keys or old state; if another replica is right, make that the leader and run this again"
              .formatted(damaged));
    } else if (!missing.isEmpty()) {
      throw new Exit(
          Exit.FAILED,
          "there is no grid "
              + missing.stream().map(Printable::quote).collect(Collectors.joining(", ")));
    }
  }

  /** Returns the partitions that are damaged. */
  private Set<Integer> scan(Connection connection) {
    String topic = connection.topics().state(handler.name());
    Cluster cluster = connection.cluster();
    List<TopicPartition> partitions =
        connection
            .patiently(() -> cluster.find(topic))
            .map(TopicInfo::allPartitions)
            .orElse(List.of());
    if (partitions.isEmpty() && export) {
      // An export of no keys would pass for a backup.
      throw new Exit(Exit.USAGE, "the topic " + topic + " does not exist; check --topic-prefix");
    }
    Instant changedBy = idleFor == null ? Instant.MAX : Instant.now().minus(idleFor);
    long heapBytes = Runtime.getRuntime().maxMemory() / 3;
    try (var reader = connection.reader("read_committed", RECORDS_AT_ONCE);
        var progress = new Progress("reading", true)) {
      ToLongFunction<TopicPartition> ends =
          it -> connection.patiently(() -> cluster.offsetOf(Cluster.Mark.HIGH_WATERMARK, it));
      var scan = new KeyScan(partitions, reader, ends, kafka.timeout(), heapBytes, progress);
      Stream<Key> keys =
          Stream.generate(scan::next)
              .takeWhile(Objects::nonNull)
              .filter(this::isWanted)
              .filter(key -> !key.changed().isAfter(changedBy));
      if (export) {
        export(keys, scan);
      } else {
        list(keys);
      }
      Stdout.flush();
      return scan.damaged;
    }
  }

  private boolean isWanted(Key key) {
    String name = Report.text(key.name());
    if (!(wanted.isEmpty() || wanted.contains(name)) || key.entries().get(0) == null) {
      return false;
    }
    missing.remove(name);
    if (picture != null) {
      try {
        Files.writeString(picture, GridPicture.of(GridSnapshot.of(key.entries()).rows()), UTF_8);
      } catch (IOException e) {
        throw Exit.cannot("write", picture, e);
      }
    }
    return true;
  }

  private void export(Stream<Key> keys, KeyScan scan) {
    keys.forEach(
        key ->
            printRestore(
                key.name(), key.version(), out -> out.put("state", handler.export(key.entries()))));
    printRestore(null, scan.versionFloor, out -> {});
    if (missing.isEmpty()) {
      Stdout.line(JobLines.lastOfExport(jobsPrinted));
    }
  }

  private void list(Stream<Key> keys) {
    var report =
        new Report(
            "name", "n", "partition", "rooms", "floorCells", "changed", "version", "keyBase64");
    report.addLazily(keys.map(this::row));
    if (json) {
      report.printJson("grids");
    } else {
      report.printTable("No grids.");
    }
  }

  private List<Object> row(Key key) {
    GridSnapshot grid = GridSnapshot.of(key.entries());
    return List.of(
        Report.text(key.name()),
        grid.n(),
        key.partition(),
        wanted.isEmpty() ? Report.ABSENT : grid.rooms(),
        wanted.isEmpty() ? Report.ABSENT : grid.floorCells(),
        key.changed(),
        key.version(),
        json && Report.utf8(key.name()).isEmpty()
            ? Base64.getEncoder().encodeToString(key.name())
            : Report.ABSENT);
  }

  private void printRestore(byte @Nullable [] key, long version, Message state) {
    byte[] request =
        JsonOut.bytes(out -> state.write(out.put("op", KeyJobs.RESTORE).put("version", version)));
    Stdout.line(JobLines.ascii(JobLines.job(handler.name(), key, Map.of(), request)));
    jobsPrinted++;
  }
}
