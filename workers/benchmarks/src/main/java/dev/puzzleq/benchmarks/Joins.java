package dev.puzzleq.benchmarks;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.PuzzleClient;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/**
 * The longest that any of 200 busy grids waits while a second worker starts and takes its share.
 */
final class Joins {
  private static final Duration CALL_EVERY = Duration.ofMillis(2);
  private static final Duration SETTLE = Duration.ofSeconds(3);

  private Joins() {}

  static void run(Bench bench) {
    var figures = new Figures();
    try (Child first = bench.worker();
        PuzzleClient client = PuzzleClient.connect(bench.address)) {
      first.awaitReady();
      List<Grid> grids = IntStream.range(0, 200).mapToObj(i -> client.grid("grid-" + i)).toList();
      grids.stream().map(grid -> grid.create(100)).toList().forEach(CompletableFuture::join);
      var busy = new AtomicBoolean(true);
      var longest = new AtomicLong();
      CompletableFuture<Void> load =
          CompletableFuture.runAsync(() -> keepBusy(grids, busy, longest));
      Bench.pause(Duration.ofMinutes(2));
      for (int round = 0; round < Integer.getInteger("rounds", 9); round++) {
        longest.set(0);
        try (Child second = bench.worker()) {
          second.awaitReady();
          Bench.pause(SETTLE);
          figures.add("while a worker joins", longest.getAndSet(0) / 1e6);
        }
        Bench.pause(SETTLE);
        figures.add("while it leaves", longest.get() / 1e6);
      }
      busy.set(false);
      load.join();
    }
    figures.print("The longest wait of a key, ms");
  }

  /** No call waits for another's reply, so each stall is met by a call at its very start. */
  private static void keepBusy(List<Grid> grids, AtomicBoolean busy, AtomicLong longest) {
    var random = new SplittableRandom(1);
    CompletableFuture<?> all = CompletableFuture.completedFuture(null);
    for (int call = 0; busy.get(); call++) {
      long start = System.nanoTime();
      var answered =
          grids
              .get(call % grids.size())
              .remove(random.nextInt(2, 100), random.nextInt(2, 100))
              .thenRun(() -> longest.accumulateAndGet(System.nanoTime() - start, Math::max));
      all = CompletableFuture.allOf(all, answered);
      Bench.pause(CALL_EVERY);
    }
    all.join();
  }
}
