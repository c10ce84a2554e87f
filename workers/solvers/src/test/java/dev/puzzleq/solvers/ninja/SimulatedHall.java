package dev.puzzleq.solvers.ninja;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** The rules taken literally, one square and one step at a time. */
final class SimulatedHall {
  private static final String MOVES = "LBRFW";
  private static final int[] ROW_CHANGE = {0, 1, 0, -1, 0};
  private static final int[] COLUMN_CHANGE = {-1, 0, 1, 0, 0};

  private final int back;
  private final boolean[][][] watched;

  SimulatedHall(Hall hall) {
    back = 2 * hall.n();
    watched = new boolean[4][back + 1][back + 1];
    for (int turns = 0; turns < 4; turns++) {
      for (Guard guard : hall.guards()) {
        int facing = (MOVES.indexOf(guard.facing().name().charAt(0)) + turns) % 4;
        int row = guard.row();
        int column = guard.column();
        while (row > 0 && row < back && column > 0 && column < back) {
          watched[turns][row][column] = true;
          row += ROW_CHANGE[facing];
          column += COLUMN_CHANGE[facing];
        }
      }
    }
  }

  /** Follows every square he could be on, until that set is what it was 16 seconds before. */
  OptionalInt earliestSecond() {
    List<Integer> sizes = new ArrayList<>();
    boolean[][] possible = new boolean[back + 1][back + 1];
    for (int column = 1; column < back; column += 2) {
      possible[0][column] = true;
    }
    for (int step = 0; step < 9 || sizes.get(step - 1) > sizes.get(step - 9); step++) {
      boolean[][] next = new boolean[back + 1][back + 1];
      int size = 0;
      for (int row = 0; row <= back; row++) {
        for (int column = 1; column < back; column++) {
          if (!possible[row][column]) {
            continue;
          }
          if (row == back) {
            return OptionalInt.of(2 * step);
          }
          size++;
          for (int move = 0; move < MOVES.length(); move++) {
            if (allows(step, row, column, move)) {
              next[row + ROW_CHANGE[move]][column + COLUMN_CHANGE[move]] = true;
            }
          }
        }
      }
      sizes.add(size);
      possible = next;
    }
    return OptionalInt.empty();
  }

  boolean isCrossedBy(Crossing crossing) {
    return faultyMove(crossing).isEmpty();
  }

  /** Counted from 1; 0 for a bad entry, and one past the last for a route that stops short. */
  OptionalInt faultyMove(Crossing crossing) {
    int row = 0;
    int column = crossing.entry();
    if (!isSafe(0, row, column)) {
      return OptionalInt.of(0);
    }
    for (int step = 0; step < crossing.moves().length(); step++) {
      int move = MOVES.indexOf(crossing.moves().charAt(step));
      if (!allows(step, row, column, move)) {
        return OptionalInt.of(step + 1);
      }
      row += ROW_CHANGE[move];
      column += COLUMN_CHANGE[move];
    }
    return row == back ? OptionalInt.empty() : OptionalInt.of(crossing.moves().length() + 1);
  }

  private boolean allows(int step, int row, int column, int move) {
    return isSafe(2 * step, row, column)
        && isSafe(2 * step, row + ROW_CHANGE[move], column + COLUMN_CHANGE[move]);
  }

  private boolean isSafe(int second, int row, int column) {
    boolean exists = row >= 0 && row <= back && column > 0 && column < back;
    return exists && (row % 2 == 1 || column % 2 == 1) && !watched[second / 4 % 4][row][column];
  }
}
