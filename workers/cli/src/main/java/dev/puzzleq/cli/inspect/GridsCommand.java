package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.PictureName;
import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.cli.common.TimeSpan;
import dev.puzzleq.cli.inspect.SortedGrids.Grid;
import dev.puzzleq.cli.submit.ExportMarks;
import dev.puzzleq.contest.picture.GridPicture;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.state.KeyJobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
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

  private final Set<String> wanted = new LinkedHashSet<>();
  private final Set<String> missing = new LinkedHashSet<>();
  private long changesRead;
  private Map<Integer, Long> committedChecksums = Map.of();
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
      Stdout.line(ExportMarks.FIRST);
      Stdout.flush();
    }
    Instant changedBy = idleFor == null ? Instant.MAX : Instant.now().minus(idleFor);
    try (var sorted = new SortedGrids(Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 8))) {
      Stream<Grid> grids = Connection.use(kafka, connection -> read(connection, sorted));
      try (var progress = new Progress("printing", true)) {
        print(
            grids
                .peek(grid -> progress.update(sorted.folded(), changesRead))
                .filter(grid -> wanted.isEmpty() || isNamed(grid.name()))
                .peek(this::found)
                .filter(grid -> !grid.changed().isAfter(changedBy)));
      }
      checkAddsUp(sorted);
    }
    if (!missing.isEmpty()) {
      throw new Exit(
          Exit.FAILED,
          "there is no grid "
              + missing.stream().map(Printable::quote).collect(Collectors.joining(", ")));
    }
  }

  /** It comes after the output, since what is there may be all that can be saved. */
  private void checkAddsUp(SortedGrids sorted) {
    committedChecksums.forEach(
        (partition, checksum) -> {
          if (sorted.checksum(partition) != checksum) {
            throw new Exit(
                Exit.USAGE,
                "partition "
                    + partition
                    + " of the state topic does not hold the state that was committed to it. All that it holds was printed, but that may have deleted grids or old floor; if another replica is right, make that the leader and run this again");
          }
        });
  }

  private Stream<Grid> read(Connection connection, SortedGrids sorted) {
    String topic = connection.topics().state(Wallgrid.PUZZLE);
    Optional<List<TopicPartition>> partitions =
        connection.patiently(() -> connection.cluster().find(topic)).map(TopicInfo::allPartitions);
    if (partitions.isEmpty() && export) {
      // An export of no grids would pass for a backup.
      throw new Exit(Exit.USAGE, "the topic " + topic + " does not exist; check --topic-prefix");
    }
    try (var reader = connection.reader("read_committed", 2000);
        var progress = new Progress("reading", false)) {

      var scan =
          connection.patiently(
              () ->
                  new StateScan(
                      partitions.orElse(List.of()),
                      reader,
                      connection.cluster(),
                      kafka.timeout(),
                      progress));
      committedChecksums = scan.checksums();
      return sorted.of(() -> next(scan));
    }
  }

  /** Every change counts towards the checksum, but only some grids need their floor. */
  private @Nullable EntryChange next(StateScan scan) {
    EntryChange change = scan.next();
    if (change == null) {
      return null;
    }
    changesRead++;
    return (wanted.isEmpty() ? export : isNamed(change.name())) ? change : change.withoutTile();
  }

  private boolean isNamed(Bytes name) {
    return wanted.contains(Report.text(name.get()));
  }

  private void found(Grid grid) {
    if (!missing.isEmpty()) {
      missing.remove(Report.text(grid.name().get()));
    }
    if (picture != null) {
      try {
        Files.writeString(picture, GridPicture.of(grid.snapshot().rows()), UTF_8);
      } catch (IOException e) {
        throw Exit.cannot("write", picture, e);
      }
    }
  }

  private void print(Stream<Grid> grids) {
    if (export) {

      grids.forEach(
          grid ->
              printJob(
                  grid.name().get(),
                  out ->
                      out.put("op", KeyJobs.RESTORE)
                          .put("version", grid.version())
                          .put("state", grid.snapshot())));
      if (missing.isEmpty()) {
        Stdout.line(ExportMarks.last(jobsPrinted));
      }
    } else {
      var report =
          new Report(
              "name", "n", "partition", "rooms", "floorCells", "changed", "version", "keyBase64");
      report.addLazily(grids.map(this::row));
      if (json) {
        report.printJson("grids");
      } else {
        report.printTable("No grids.");
      }
    }
    Stdout.flush();
  }

  private List<Object> row(Grid grid) {
    byte[] name = grid.name().get();
    return List.of(
        Report.text(name),
        grid.snapshot().n(),
        grid.partition(),
        wanted.isEmpty() ? Report.ABSENT : grid.snapshot().rooms(),
        wanted.isEmpty() ? Report.ABSENT : grid.snapshot().floorCells(),
        grid.changed(),
        grid.version(),
        json && Report.utf8(name).isEmpty() ? SubmitJob.base64(name) : Report.ABSENT);
  }

  private void printJob(byte @Nullable [] key, Message request) {
    Stdout.line(SubmitJob.of(Wallgrid.PUZZLE, key, Map.of(), JsonOut.bytes(request)));
    jobsPrinted++;
  }
}
