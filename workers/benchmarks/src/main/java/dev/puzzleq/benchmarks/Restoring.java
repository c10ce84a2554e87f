package dev.puzzleq.benchmarks;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** How long 100,000 grids take to restore, when written once and when written ten times over. */
final class Restoring {
  private static final int GRIDS = 100_000;
  private static final Pattern RESTORED =
      Pattern.compile("restored (\\d+) keys from \\S+-(\\d+) in (\\d+) ms");

  /** Longer than the log cleaner sleeps. */
  private static final Duration QUIET = Duration.ofSeconds(17);

  private Restoring() {}

  static void run(Bench bench) {
    var figures = new Figures();

    write(bench, 1);
    restore(bench, figures, "written once");
    write(bench, 9);
    for (long before = -1; before != storedBytes(bench); Bench.pause(QUIET)) {
      before = storedBytes(bench);
    }
    restore(bench, figures, "written ten times");
    figures.print("Restore of 100,000 grids");
    figures.printRatio("written ten times, s restoring", "written once, s restoring");
  }

  private static void write(Bench bench, int times) {
    try (Child worker = bench.worker();
        PuzzleClient client = PuzzleClient.connect(bench.address)) {
      worker.awaitReady();
      var random = new SplittableRandom(times);
      for (int time = 0; time < times; time++) {
        var replies = new ArrayList<CompletableFuture<?>>();
        for (int i = 0; i < GRIDS; i++) {
          Grid grid = client.grid("grid-" + i);
          replies.add(grid.replace(100));
          replies.add(
              grid.remove(
                  random
                      .ints(0, 98 * 98)
                      .distinct()
                      .limit(100)
                      .mapToObj(cell -> new Wallgrid.Cell(2 + cell % 98, 2 + cell / 98))
                      .toList()));
        }
        replies.forEach(CompletableFuture::join);
      }
    }
  }

  private static void restore(Bench bench, Figures figures, String name) {
    figures.add(name + ", MB stored", storedBytes(bench) / 1e6);
    for (int round = 0; round < Figures.ROUNDS; round++) {
      long start = System.nanoTime();
      try (Child worker = bench.worker().awaitReady()) {
        figures.add(name + ", s from launch to ready", Bench.secondsSince(start));
        figures.add(name + ", s restoring", sum(worker.log(), 3) / 1000.0);
        Bench.check(sum(worker.log(), 1) == GRIDS, "grids are missing");
      }
    }
  }

  private static int sum(String log, int group) {
    return RESTORED
        .matcher(log)
        .results()
        .mapToInt(found -> Integer.parseInt(found.group(group)))
        .sum();
  }

  private static long storedBytes(Bench bench) {
    return Failures.await(bench.admin.describeLogDirs(List.of(1)).allDescriptions())
        .values()
        .stream()
        .flatMap(directories -> directories.values().stream())
        .flatMap(directory -> directory.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(Bench.TOPICS.state(Wallgrid.PUZZLE)))
        .mapToLong(replica -> replica.getValue().size())
        .sum();
  }
}
