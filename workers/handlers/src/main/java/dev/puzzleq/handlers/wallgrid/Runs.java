package dev.puzzleq.handlers.wallgrid;

import java.util.BitSet;

/**
 * Counts a whole grid's rooms in one pass over its runs, the stretches of floor within a row. Each
 * run is a new room, less one for each different room that it touches in the row above.
 *
 * <p>The union-find always makes the newest run the root. No run then points to an older one, so
 * only the last n cells' runs are needed, and they fit in a small ring.
 */
final class Runs {
  private Runs() {}

  /** The floor's cells are numbered row by row. The border is wall, so no run spans two rows. */
  static int countRooms(int n, BitSet floor) {
    int ring = 2 * Integer.highestOneBit(n);
    int[] starts = new int[ring];
    int[] ends = new int[ring];
    int[] parents = new int[ring];
    int rooms = 0;
    int run = 0;
    int oldest = 0;
    for (int start = floor.nextSetBit(0); start >= 0; ) {
      int end = floor.nextClearBit(start);
      starts[run] = start;
      ends[run] = end;
      parents[run] = run;
      rooms++;
      while (ends[oldest] <= start - n) {
        oldest = (oldest + 1) & (ring - 1);
      }
      for (int above = oldest; starts[above] < end - n; above = (above + 1) & (ring - 1)) {
        int root = root(parents, above);
        parents[root] = run;
        rooms -= root == run ? 0 : 1;
      }
      run = (run + 1) & (ring - 1);
      start = floor.nextSetBit(end);
    }
    return rooms;
  }

  private static int root(int[] parents, int start) {
    int run = start;
    while (parents[run] != run) {
      parents[run] = parents[parents[run]];
      run = parents[run];
    }
    return run;
  }
}
