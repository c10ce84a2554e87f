package dev.puzzleq.benchmarks;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.solvers.wallgrid.WallGrid;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/** Whether a remove gets slower when more large, dense grids are in use at once. */
final class LargeGrids {
  private static final int N = 1000;
  private static final int COMMANDS = 3000;
  private static final int WAVE = 30;
  private static final int CELLS_PER_JOB = 50_000;

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Grid> grids = new ArrayList<>();

  /** The first grid's twin, which its replies are held against. */
  private final WallGrid model = new WallGrid(N);

  private LargeGrids() {}

  static void run(Bench bench) {
    var large = new LargeGrids();
    var figures = new Figures();
    try (PuzzleClient client = PuzzleClient.connect(bench.address)) {
      List<Integer> counts;
      try (Child worker = worker(bench)) {
        worker.awaitReady();
        large.fillTheQuota(client);
        counts = List.of(3, 30, large.grids.size());
        counts.forEach(large::secondsOver);
        for (int round = 0; round < Figures.ROUNDS; round++) {
          counts.forEach(count -> figures.add(count + " grids", large.secondsOver(count)));
        }
      }
      for (int round = 0; round < Figures.ROUNDS; round++) {
        for (int count : counts) {
          try (Child worker = worker(bench)) {
            worker.awaitReady();
            figures.add(count + " grids, just restored", large.secondsOver(count));
          }
        }
      }
      figures.print("Seconds for 3,000 removes");
      for (int count : counts.subList(1, counts.size())) {
        figures.printRatio(count + " grids", "3 grids");
        figures.printRatio(count + " grids, just restored", "3 grids, just restored");
      }
    }
  }

  private static Child worker(Bench bench) {
    return bench.workerOf(Bench.WORKER_JAR, "-Xmx256m");
  }

  /** Makes grids with the same floor until a hundred in a row find no room. */
  private void fillTheQuota(PuzzleClient client) {
    List<Wallgrid.Cell> floor =
        IntStream.range(0, (N - 2) * (N - 2))
            .filter(unused -> random.nextInt(100) < 55)
            .mapToObj(cell -> new Wallgrid.Cell(2 + cell % (N - 2), 2 + cell / (N - 2)))
            .toList();
    floor.forEach(cell -> model.remove(cell.x(), cell.y()));
    for (int name = 0, refused = 0; refused < 100; name++) {
      Grid grid = client.grid("large-" + name);
      refused = create(grid) ? 0 : refused + 1;
      if (refused == 0) {
        var replies = new ArrayList<CompletableFuture<Integer>>();
        for (int from = 0; from < floor.size(); from += CELLS_PER_JOB) {
          replies.add(
              grid.remove(floor.subList(from, Math.min(from + CELLS_PER_JOB, floor.size()))));
        }
        Bench.check(replies.get(replies.size() - 1).join() == model.count(), "a wrong count");
        grids.add(grid);
      }
    }
  }

  private static boolean create(Grid grid) {
    try {
      grid.create(N).join();
      return true;
    } catch (CompletionException e) {
      Bench.check(Failures.has(e, JobFailedException.CapacityExceeded.class), e.toString());
      return false;
    }
  }

  /** Sends each wave once the last is answered, as live callers do. */
  private double secondsOver(int count) {
    long start = System.nanoTime();
    for (int first = 0; first < COMMANDS; first += WAVE) {
      IntStream.range(first, first + WAVE)
          .mapToObj(command -> removeOneCell(command % count))
          .toList()
          .forEach(CompletableFuture::join);
    }
    return Bench.secondsSince(start);
  }

  private CompletableFuture<?> removeOneCell(int grid) {
    int x = random.nextInt(2, N);
    int y = random.nextInt(2, N);
    if (grid > 0) {
      return grids.get(grid).remove(x, y);
    }
    model.remove(x, y);
    int right = model.count();
    return grids
        .get(0)
        .remove(x, y)
        .thenAccept(rooms -> Bench.check(rooms == right, "a wrong count"));
  }
}
