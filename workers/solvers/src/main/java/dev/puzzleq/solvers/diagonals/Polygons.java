package dev.puzzleq.solvers.diagonals;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Shown;

/** Finds the fewest sides that give a polygon at least a given number of diagonals. */
public final class Polygons {
  public static final int MAX_VALUES = 40_000;

  private static final long MAX_DIAGONALS = 1_000_000_000_000_000_000L;

  private Polygons() {}

  public static long sides(long diagonals) {
    if (!accepts(diagonals)) {
      throw refusal("diagonals", diagonals);
    }
    // The root of s(s-3)/2 = N is 1.5 + sqrt(2N + 2.25). This rounds up a number a hair below it,
    // by more than the double can err. Exact arithmetic then seldom has to raise it to the answer.
    long sides = (long) (Math.sqrt(2.0 * diagonals + 2.25) + 2.499);
    while (sides * (sides - 3) < 2 * diagonals) {
      sides++;
    }
    return sides;
  }

  public static long[] sides(long[] diagonals) {
    if (diagonals.length > MAX_VALUES) {
      throw RuleViolation.aboveLimit(
          "diagonals",
          "there are " + diagonals.length + " values; send at most " + MAX_VALUES + " in a job");
    }
    long[] sides = new long[diagonals.length];
    for (int i = 0; i < sides.length; i++) {
      if (!accepts(diagonals[i])) {
        throw refusal("diagonals[" + i + "]", diagonals[i]);
      }
      sides[i] = sides(diagonals[i]);
    }
    return sides;
  }

  static boolean accepts(long diagonals) {
    return diagonals >= 1 && diagonals <= MAX_DIAGONALS;
  }

  static RuleViolation refusal(String path, long diagonals) {
    String message =
        "the number of diagonals is " + Shown.number(diagonals) + "; it must be from 1 to 10^18";
    return diagonals < 1
        ? RuleViolation.invalid(path, message)
        : RuleViolation.aboveLimit(path, message);
  }
}
