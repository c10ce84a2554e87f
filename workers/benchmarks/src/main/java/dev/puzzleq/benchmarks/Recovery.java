package dev.puzzleq.benchmarks;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TransactionState;

/** How long after {@code kill -9} it takes until each of 200 busy grids answers again. */
final class Recovery {
  private Recovery() {}

  static void run(Bench bench) {
    var figures = new Figures();

    Child first = bench.worker("--instance-id", "first").awaitReady();
    try (Child second = bench.worker("--instance-id", "second");
        PuzzleClient client =
            PuzzleClient.builder(bench.address).timeout(Duration.ofMinutes(2)).build()) {
      second.awaitReady();
      List<Grid> grids = IntStream.range(0, 200).mapToObj(i -> client.grid("grid-" + i)).toList();
      askAll(grids, grid -> grid.create(100));
      var busy = new AtomicBoolean(true);
      CompletableFuture<Void> load = CompletableFuture.runAsync(() -> keepBusy(grids, busy));
      for (int round = 0; round < Figures.ROUNDS; round++) {
        for (boolean restarts : List.of(true, false)) {
          Bench.pause(Duration.ofSeconds(3));
          // The worst moment: an open transaction holds up every reader until it is aborted.
          first.await(() -> isInTransaction(bench, "first"));
          long start = System.nanoTime();
          first.kill();
          if (restarts) {
            first = bench.worker("--instance-id", "first");
          }
          askAll(grids, Grid::count);
          figures.add(
              restarts ? "restarted with its instance id" : "taken over by the survivor",
              Bench.secondsSince(start));
          first = (restarts ? first : bench.worker("--instance-id", "first")).awaitReady();
        }
      }
      busy.set(false);
      load.join();
    } finally {
      first.close();
    }
    figures.print("Seconds from kill -9 until all 200 grids answer");
  }

  private static boolean isInTransaction(Bench bench, String instanceId) {
    String id = Bench.TOPICS.transactionalIdPrefix() + instanceId + ".wallgrid.0";
    return Failures.await(bench.admin.describeTransactions(List.of(id)).description(id)).state()
        == TransactionState.ONGOING;
  }

  private static void keepBusy(List<Grid> grids, AtomicBoolean busy) {
    var random = new SplittableRandom(1);
    while (busy.get()) {
      askAll(grids, grid -> grid.remove(random.nextInt(2, 100), random.nextInt(2, 100)));
    }
  }

  private static void askAll(List<Grid> grids, Function<Grid, CompletableFuture<?>> command) {
    grids.stream().map(command).toList().forEach(CompletableFuture::join);
  }
}
