package dev.puzzleq.contest.puzzles;

import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contest.solve.Pipeline;
import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.diagonals.DiagonalsText;
import dev.puzzleq.solvers.diagonals.Polygons;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** A diagonals text. For the workers, its values are split into jobs and the sums added up. */
public final class DiagonalsContest implements Contest {
  @Override
  public String name() {
    return Diagonals.PUZZLE;
  }

  @Override
  public List<Case> tests(Random random) {
    return DiagonalsCases.all(random);
  }

  @Override
  public void solve(Text in, Answers out) {
    DiagonalsText.solve(in, out::line);
  }

  @Override
  public void solveRemotely(Text in, Answers out, Pipeline workers) {
    var sum = new AtomicLong();
    var values = new ArrayList<Long>();
    DiagonalsText.read(
        in,
        value -> {
          // A value takes at most 20 bytes, so a full job is within the limit on bytes too.
          if (values.size() == Polygons.MAX_VALUES) {
            send(values, sum, workers);
          }
          values.add(value);
        });
    if (!values.isEmpty()) {
      send(values, sum, workers);
    }
    workers.finish();
    out.line(sum.toString());
  }

  private static void send(List<Long> values, AtomicLong sum, Pipeline workers) {
    var job = new Diagonals(List.copyOf(values));
    workers.send(null, job, values.size(), sides -> sum.addAndGet(sides.sum()));
    values.clear();
  }
}
