package dev.puzzleq.solvers.diagonals;

import dev.puzzleq.solvers.Text;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The contest text: values up to a 0 or the end, answered by the sum of their polygons' sides. */
public final class DiagonalsText {
  private DiagonalsText() {}

  public static void solve(Text in, Consumer<String> lines) {
    long[] sum = {0};
    read(in, diagonals -> sum[0] += Polygons.sides(diagonals));
    lines.accept(Long.toString(sum[0]));
  }

  /** Hands over each checked value, and leaves whatever follows the closing 0 unread. */
  public static void read(Text in, LongConsumer values) {
    for (long diagonals = next(in); diagonals != 0; diagonals = in.hasNext() ? next(in) : 0) {
      values.accept(diagonals);
    }
  }

  private static long next(Text in) {
    long diagonals = in.nextLong("a number of diagonals");
    if (diagonals != 0 && !Polygons.accepts(diagonals)) {
      throw Polygons.refusal("diagonals", diagonals).at(in.line(), in.column());
    }
    return diagonals;
  }
}
