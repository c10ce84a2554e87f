package dev.puzzleq.solvers.ninja;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Shown;
import java.util.BitSet;

/** The squares where a hall's guards may stand. Checks the guards one at a time, as they arrive. */
final class Posts {
  private static final int MAX_SIZE = 1_000;
  private static final int MAX_GUARDS = 10_000;

  private final int n;
  private final BitSet taken;
  private int guards;

  Posts(int n) {
    checkSize(n);
    this.n = n;
    this.taken = new BitSet(n * n);
  }

  static void checkSize(int n) {
    checkRange("n", "n", n, 1, MAX_SIZE);
  }

  static void checkCount(int count) {
    checkRange("guards", "the number of guards", count, 0, MAX_GUARDS);
  }

  void checkCoordinate(String name, int value) {
    int last = 2 * n - 1;
    boolean outside = value < 1 || value > last;
    if (outside || value % 2 == 0) {
      String where = outside ? ", outside the hall" : ", in line with the pillars";
      String fault = "a guard's " + name + " is " + Shown.number(value) + where;
      throw RuleViolation.invalid(
          path() + "." + name, fault + "; use an odd number from 1 to " + last);
    }
  }

  void occupy(int row, int column) {
    checkCoordinate("row", row);
    checkCoordinate("column", column);
    int post = row / 2 * n + column / 2;
    if (taken.get(post)) {
      throw RuleViolation.invalid(
          path(), "two guards stand at row " + row + ", column " + column + "; keep one of them");
    }
    taken.set(post);
    guards++;
  }

  private String path() {
    return "guards[" + guards + "]";
  }

  private static void checkRange(String path, String name, int value, int least, int limit) {
    if (value < least || value > limit) {
      String message =
          name + " is " + Shown.number(value) + "; it must be from " + least + " to " + limit;
      throw value < least
          ? RuleViolation.invalid(path, message)
          : RuleViolation.aboveLimit(path, message);
    }
  }
}
