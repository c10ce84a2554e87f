package dev.puzzleq.solvers.ninja;

/**
 * The move that first reached each square at each step of the guards' period. Three bits apiece, so
 * the memory depends on the hall's size and not on the route's length.
 */
final class Trail {
  // A move is a set of these flags, and the empty set means "not reached". Each flag has a word.
  private static final int LENGTHWAYS = 0;
  private static final int SIDEWAYS = 1;
  private static final int NO_DECREASE = 2;
  private static final int FLAGS = 3;

  private final Tiles tiles;
  private final long[] words;

  Trail(Tiles tiles) {
    this.tiles = tiles;
    this.words = new long[Shadows.PERIOD * tiles.count() * FLAGS];
  }

  long reached(int step, int tile) {
    int at = index(step, tile);
    return words[at + LENGTHWAYS] | words[at + SIDEWAYS] | words[at + NO_DECREASE];
  }

  /** Gives each square the first of these moves that leads to it, or else a move left. */
  void record(int step, int tile, long squares, long back, long waited, long front, long right) {
    long lengthways = back | (front & ~waited);
    long sideways = ~(back | waited | front);
    int at = index(step, tile);
    words[at + LENGTHWAYS] |= squares & lengthways;
    words[at + SIDEWAYS] |= squares & sideways;
    words[at + NO_DECREASE] |= squares & (back | waited | (sideways & right));
  }

  /** Retraces the moves that lead to this column of the last row after so many steps. */
  Crossing retrace(int steps, int exit) {
    char[] moves = new char[steps];
    int row = tiles.lastRow();
    int column = exit;
    for (int step = steps; step > 0; step--) {
      int at = index(step, tiles.tile(row, column));
      long square = Tiles.square(row, column);
      int change = (words[at + NO_DECREASE] & square) != 0 ? 1 : -1;
      if ((words[at + LENGTHWAYS] & square) != 0) {
        moves[step - 1] = change > 0 ? 'B' : 'F';
        row -= change;
      } else if ((words[at + SIDEWAYS] & square) != 0) {
        moves[step - 1] = change > 0 ? 'R' : 'L';
        column -= change;
      } else {
        moves[step - 1] = 'W';
      }
    }
    return new Crossing(column, new String(moves));
  }

  /** A tile's steps lie together, because the frontier takes several steps to pass through it. */
  private static int index(int step, int tile) {
    return (tile * Shadows.PERIOD + (step & (Shadows.PERIOD - 1))) * FLAGS;
  }
}
