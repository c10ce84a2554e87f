package dev.puzzleq.benchmarks;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Wallgrid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;

/** One gateway with many followers of a grid: the time from a change's reply to its event. */
final class Followers {
  private static final int FOLLOWERS = 2000;
  private static final int N = 1000;
  private static final int CHANGES_A_SECOND = 100;
  private static final int CHANGES_A_TURN = 10 * CHANGES_A_SECOND;
  private static final int WARM_UP_TURNS = 12;
  private static final String PATH = "/v1/wallgrid/arena/events";

  private final Grid grid;
  private final Child gateway;
  private final Audience audience;
  private long version;
  private int dug;

  private Followers(Grid grid, Child gateway, Audience audience, long version) {
    this.grid = grid;
    this.gateway = gateway;
    this.audience = audience;
    this.version = version;
  }

  static void run(Bench bench) {
    var figures = new Figures();
    Endpoint endpoint = Endpoint.onFreePort();
    try (Child worker = bench.worker("--puzzles=wallgrid");
        Child gateway = HttpCalls.gateway(bench, endpoint);
        PuzzleClient client = PuzzleClient.connect(bench.address)) {
      worker.awaitReady();
      gateway.await(() -> endpoint.answersOk("/health/ready"));
      Grid grid = client.grid("arena");
      long version = grid.send(new Wallgrid.Create(N, false)).join().version();
      long start = System.nanoTime();
      try (var audience = new Audience(endpoint.port(), PATH, FOLLOWERS, CHANGES_A_TURN)) {
        gateway.await(() -> audience.allHave(version));
        figures.add("until all have the snapshot", Bench.secondsSince(start) * 1000);
        var load = new Followers(grid, gateway, audience, version);
        for (int turn = 0; turn < WARM_UP_TURNS; turn++) {
          load.turn();
        }
        for (int round = 0; round < Figures.ROUNDS; round++) {
          add(figures, "all read", load.turn());
          try (var unused = Audience.connect(endpoint.port(), PATH, 1024)) {
            add(figures, "one never reads", load.turn());
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    figures.print("From a reply to its event, for " + FOLLOWERS + " followers, ms");
    figures.printRatio("one never reads, p50", "all read, p50");
  }

  /** Each change has another {@code by} than the last, so each has an event of its own. */
  private Histogram turn() {
    long[] replied = new long[CHANGES_A_TURN];
    var replies = new CompletableFuture<?>[CHANGES_A_TURN];
    long start = System.nanoTime();
    for (int i = 0; i < CHANGES_A_TURN; i++, dug++) {
      int change = i;
      Bench.pauseUntil(start + i * 1_000_000_000L / CHANGES_A_SECOND);
      replies[i] =
          grid.by("player " + i % 10)
              .remove(2 + dug % (N - 2), 2 + dug / (N - 2))
              .thenRun(() -> replied[change] = System.nanoTime());
    }
    CompletableFuture.allOf(replies).join();
    gateway.await(() -> audience.allHave(version + CHANGES_A_TURN));
    var micros = new Histogram(3);
    for (long reply : replied) {
      for (long arrival : audience.arrivalsOf(++version)) {
        micros.recordValue(Math.max(0, arrival - reply) / 1000);
      }
    }
    return micros;
  }

  private static void add(Figures figures, String name, Histogram micros) {
    figures.add(name + ", p50", micros.getValueAtPercentile(50) / 1000.0);
    figures.add(name + ", p99", micros.getValueAtPercentile(99) / 1000.0);
  }
}
