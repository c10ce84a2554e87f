package dev.puzzleq.handlers.diagonals;

import dev.puzzleq.api.Puzzle;
import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.handlers.solving.Solving;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.solvers.diagonals.DiagonalsText;
import dev.puzzleq.solvers.diagonals.Polygons;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Set;

public final class DiagonalsHandler implements Handler.Stateless, Puzzle {
  private static final Set<String> FIELDS = Set.of("diagonals", "input", "check");

  @Override
  public String name() {
    return Diagonals.PUZZLE;
  }

  @Override
  public Set<String> requestFields() {
    return FIELDS;
  }

  @Override
  public Message handle(Value request) {
    return Solving.hasText(request)
        ? Solving.text(request, DiagonalsText::solve, "diagonals")
        : Solving.run(() -> solve(Diagonals.read(request)));
  }

  public static Diagonals.Sides solve(Diagonals job) {
    var diagonals = new long[job.diagonals().size()];
    Arrays.setAll(diagonals, job.diagonals()::get);
    var sides = new ArrayList<Long>(diagonals.length);
    long sum = 0;
    for (long side : Polygons.sides(diagonals)) {
      sides.add(side);
      sum += side;
    }
    return new Diagonals.Sides(sides, sum);
  }
}
