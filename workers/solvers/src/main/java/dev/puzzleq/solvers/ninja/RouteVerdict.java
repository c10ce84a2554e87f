package dev.puzzleq.solvers.ninja;

/** Whether someone's route crosses a hall unseen. */
public sealed interface RouteVerdict {
  /** The route is correct and takes so many seconds. The best route takes {@code earliest}. */
  record Crossed(int seconds, int earliest) implements RouteVerdict {}

  /**
   * The route's first fault.
   *
   * @param move counted from 1; 0 for a bad entry, and one past the last move for a route that
   *     stops short
   */
  record Fault(int move, String message) implements RouteVerdict {}
}
