package dev.puzzleq.solvers.ninja;

/**
 * A way through a hall from column {@code entry} of row 0. Each letter of {@code moves} takes two
 * seconds: B, F, L or R for a step to the back, front, left or right, and W for a wait.
 */
public record Crossing(int entry, String moves) {
  public int seconds() {
    return 2 * moves.length();
  }
}
