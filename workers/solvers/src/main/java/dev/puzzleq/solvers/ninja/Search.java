package dev.puzzleq.solvers.ninja;

import static dev.puzzleq.solvers.ninja.Tiles.BACK_EDGE;
import static dev.puzzleq.solvers.ninja.Tiles.FRONT_EDGE;
import static dev.puzzleq.solvers.ninja.Tiles.LEFT_EDGE;
import static dev.puzzleq.solvers.ninja.Tiles.RIGHT_EDGE;

import java.util.Optional;

/**
 * Breadth-first search over (square, step in the guards' period), 64 squares at a time. A step
 * visits only the tiles at the frontier, so a long, thin route costs no more than its length.
 */
final class Search {
  private final Tiles tiles;
  private final Shadows shadows;
  private final Trail trail;

  /** The squares first reached at the current step, by tile. */
  private long[] frontier;

  private long[] nextFrontier;

  /** The tiles in which the frontier is not empty. */
  private final int[] active;

  private int activeCount;

  /** The tiles that the frontier can enter or stay in. */
  private final int[] nearby;

  private final byte[] isNearby;

  Search(Shadows shadows) {
    this.shadows = shadows;
    tiles = shadows.tiles();
    trail = new Trail(tiles);
    frontier = new long[tiles.count()];
    nextFrontier = new long[tiles.count()];
    active = new int[tiles.count()];
    nearby = new int[tiles.count()];
    isNearby = new byte[tiles.count()];
  }

  Optional<Crossing> run() {
    for (int tile = tiles.tile(0, 1); tile <= tiles.tile(0, tiles.lastColumn()); tile++) {
      frontier[tile] = shadows.during(0)[tile] & Tiles.row(0);
      active[activeCount++] = tile;
    }
    for (int step = 0; activeCount > 0; step++) {
      int exit = step < tiles.lastRow() ? 0 : findExit();
      if (exit > 0) {
        return Optional.of(trail.retrace(step, exit));
      }
      advance(step, listNearby());
    }
    return Optional.empty();
  }

  /** A column in which the frontier has reached the last row, or 0. */
  private int findExit() {
    int firstTile = tiles.tile(tiles.lastRow(), 1);
    long lastRow = Tiles.row(tiles.lastRow());
    for (int i = 0; i < activeCount; i++) {
      int tile = active[i];
      if (tile >= firstTile && (frontier[tile] & lastRow) != 0) {
        return tiles.firstColumn(tile, frontier[tile] & lastRow);
      }
    }
    return 0;
  }

  private int listNearby() {
    int stride = tiles.stride();
    int count = 0;
    for (int i = 0; i < activeCount; i++) {
      int tile = active[i];
      long squares = frontier[tile];
      count = list(count, tile, squares);
      count = list(count, tile - stride, squares & FRONT_EDGE);
      count = list(count, tile + stride, squares & BACK_EDGE);
      count = list(count, tile - 1, squares & LEFT_EDGE);
      count = list(count, tile + 1, squares & RIGHT_EDGE);
    }
    return count;
  }

  /** Lists a tile once, if any squares lead into it. A branch here would often be mispredicted. */
  private int list(int count, int tile, long squares) {
    int added = oneIfAny(squares) & ~isNearby[tile];
    nearby[count] = tile;
    isNearby[tile] = (byte) (isNearby[tile] | added);
    return count + added;
  }

  private void advance(int step, int nearbyCount) {
    long[] now = frontier;
    long[] next = nextFrontier;
    long[] unseen = shadows.during(step);
    // A square that is watched in the step after the ninja gets there is a dead end.
    long[] unseenNext = shadows.during(step + 1);
    int stride = tiles.stride();
    int count = 0;
    for (int i = 0; i < nearbyCount; i++) {
      int tile = nearby[i];
      long waited = now[tile];
      long back = (waited << 8) | (now[tile - stride] >>> 56);
      long front = (waited >>> 8) | (now[tile + stride] << 56);
      long right = ((waited << 1) & ~LEFT_EDGE) | ((now[tile - 1] >>> 7) & LEFT_EDGE);
      long left = ((waited >>> 1) & ~RIGHT_EDGE) | ((now[tile + 1] << 7) & RIGHT_EDGE);
      long open = unseen[tile] & unseenNext[tile] & ~trail.reached(step + 1, tile);
      long squares = (waited | back | front | right | left) & open;
      trail.record(step + 1, tile, squares, back, waited, front, right);
      next[tile] = squares;
      active[count] = tile;
      count += oneIfAny(squares);
    }
    for (int i = 0; i < nearbyCount; i++) {
      now[nearby[i]] = 0;
      isNearby[nearby[i]] = 0;
    }
    activeCount = count;
    frontier = next;
    nextFrontier = now;
  }

  private static int oneIfAny(long squares) {
    return (int) ((squares | -squares) >>> 63);
  }
}
