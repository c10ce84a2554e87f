package dev.puzzleq.benchmarks.micro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.handlers.diagonals.DiagonalsHandler;
import dev.puzzleq.solvers.diagonals.Polygons;
import dev.puzzleq.solvers.dice.Route;
import dev.puzzleq.solvers.saper.Cell;
import dev.puzzleq.solvers.saper.Game;
import dev.puzzleq.solvers.wallgrid.WallGrid;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The other four solvers at contest size, and one job from bytes to bytes. */
@State(Scope.Thread)
public class SolverBenchmark {
  private final SplittableRandom random = new SplittableRandom(1);
  private final String route = "1234567X-Y+7654321YX".repeat(50);
  private final byte[] request = "{\"id\":1234567,\"diagonals\":[123456789012345]}".getBytes(UTF_8);
  private final DiagonalsHandler handler = new DiagonalsHandler();

  @Benchmark
  public int wallgridTenThousandRemoves() {
    var grid = new WallGrid(100);
    for (int i = 0; i < 10_000; i++) {
      grid.remove(random.nextInt(2, 100), random.nextInt(2, 100));
    }
    return grid.count();
  }

  @Benchmark
  public Object saperGame() {
    return Game.play(new Cell(random.nextInt(2, 4), random.nextInt(1, 4)));
  }

  @Benchmark
  public long diagonalsValue() {
    return Polygons.sides(random.nextLong(1, 1_000_000_000_000_000L));
  }

  @Benchmark
  public Object diceThousandCharacters() {
    return Route.parse(route).roll();
  }

  @Benchmark
  public byte[] jsonRequestToReply() {
    JsonIn json = JsonIn.read(request);
    return Envelope.ok(
        json.id(), handler.name(), 0, false, JsonOut.bytes(handler.handle(json.root())));
  }
}
