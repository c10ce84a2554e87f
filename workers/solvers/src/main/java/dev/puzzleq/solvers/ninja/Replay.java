package dev.puzzleq.solvers.ninja;

import dev.puzzleq.solvers.Shown;
import java.util.Comparator;
import java.util.Optional;

/** Walks the ninja along someone's route, one move at a time, up to its first fault. */
final class Replay {
  private final Hall hall;
  private final Crossing route;
  private final Shadows shadows;
  private final int backRow;
  private int row;
  private int column;

  Replay(Hall hall, Crossing route) {
    this.hall = hall;
    this.route = route;
    this.shadows = new Shadows(hall);
    this.backRow = 2 * hall.n();
    this.column = route.entry();
  }

  RouteVerdict verdict() {
    if (column < 1 || column >= backRow || column % 2 == 0) {
      String allowed = "it must be an odd column from 1 to " + (backRow - 1);
      return new RouteVerdict.Fault(0, "the entry is " + Shown.number(column) + "; " + allowed);
    }
    int moves = route.moves().length();
    for (int step = 0; step < moves; step++) {
      Optional<String> fault = take(step);
      if (fault.isPresent()) {
        return new RouteVerdict.Fault(step + 1, fault.get());
      }
    }
    if (row != backRow) {
      String goal = "short of the curtain in row " + backRow;
      return new RouteVerdict.Fault(moves + 1, "stops at " + place(row, column) + ", " + goal);
    }
    int earliest = new Search(shadows).run().orElseThrow().seconds();
    return new RouteVerdict.Crossed(route.seconds(), earliest);
  }

  /** Makes the move, and says what is wrong with it, if anything. */
  private Optional<String> take(int step) {
    int fromRow = row;
    int fromColumn = column;
    switch (route.moves().charAt(step)) {
      case 'B', 'b' -> row++;
      case 'F', 'f' -> row--;
      case 'L', 'l' -> column--;
      case 'R', 'r' -> column++;
      case 'W', 'w' -> {}
      default -> {
        String letter = Character.toString(route.moves().codePointAt(step));
        return Optional.of(Shown.text(letter) + " is not a move; use B, F, L, R or W");
      }
    }
    if (column != fromColumn && (row == 0 || row == backRow)) {
      return Optional.of("steps sideways behind a curtain");
    }
    if (row < 0 || row > backRow || column < 1 || column >= backRow) {
      return Optional.of("walks into the wall from " + place(fromRow, fromColumn));
    }
    if (row % 2 == 0 && column % 2 == 0) {
      return Optional.of("walks into the pillar at " + place(row, column));
    }
    if (!shadows.hide(step, fromRow, fromColumn)) {
      return Optional.of(seenAt(step, fromRow, fromColumn));
    }
    return shadows.hide(step, row, column)
        ? Optional.empty()
        : Optional.of(seenAt(step, row, column));
  }

  /** Names the nearest of the guards who see a square during a step. */
  private String seenAt(int step, int atRow, int atColumn) {
    Guard nearest =
        hall.guards().stream()
            .filter(guard -> sees(guard, step, atRow, atColumn))
            .min(
                Comparator.comparingInt(
                    guard -> Math.abs(guard.row() - atRow) + Math.abs(guard.column() - atColumn)))
            .orElseThrow();
    return "seen by the guard at " + place(nearest.row(), nearest.column());
  }

  private static boolean sees(Guard guard, int step, int row, int column) {
    Facing facing = guard.facing();
    for (int turns = Shadows.turns(step); turns > 0; turns--) {
      facing = facing.turned();
    }
    return switch (facing) {
      case LEFT -> row == guard.row() && column <= guard.column();
      case RIGHT -> row == guard.row() && column >= guard.column();
      case FRONT -> column == guard.column() && row <= guard.row();
      case BACK -> column == guard.column() && row >= guard.row();
    };
  }

  private static String place(int row, int column) {
    return "row " + row + ", column " + column;
  }
}
