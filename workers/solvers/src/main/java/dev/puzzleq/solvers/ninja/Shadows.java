package dev.puzzleq.solvers.ninja;

import java.util.Arrays;

/** The squares where the ninja can stand unseen, for each of the guards' four turns. */
final class Shadows {
  private static final int TURNS = 4;
  private static final int STEPS_PER_TURN = 2;

  /** The steps after which the guards look where they first did. */
  static final int PERIOD = TURNS * STEPS_PER_TURN;

  /** A tile's squares that are not pillars: the odd columns, and all of each odd row. */
  private static final long FLOOR = 0xFFAAFFAAFFAAFFAAL;

  private final Tiles tiles;
  private final long[][] byTurn = new long[TURNS][];

  Shadows(Hall hall) {
    tiles = new Tiles(hall.n());
    long[] floor = floor();
    Arrays.setAll(byTurn, turn -> floor.clone());
    for (Guard guard : hall.guards()) {
      Facing facing = guard.facing();
      for (long[] unseen : byTurn) {
        watch(unseen, guard.row(), guard.column(), facing);
        facing = facing.turned();
      }
    }
    // watch() draws each line of sight through the curtains too. Nobody is seen there.
    for (long[] unseen : byTurn) {
      restoreRow(unseen, floor, 0);
      restoreRow(unseen, floor, tiles.lastRow());
    }
  }

  /** How many quarter turns the guards are from their first facing during a step. */
  static int turns(int step) {
    return step % PERIOD / STEPS_PER_TURN;
  }

  Tiles tiles() {
    return tiles;
  }

  long[] during(int step) {
    return byTurn[turns(step)];
  }

  /** For a square of the hall or behind a curtain. A pillar hides nobody. */
  boolean hide(int step, int row, int column) {
    return (during(step)[tiles.tile(row, column)] & Tiles.square(row, column)) != 0;
  }

  private long[] floor() {
    long[] floor = new long[tiles.count()];
    for (int row = 0; row <= tiles.lastRow(); row += 8) {
      int first = tiles.tile(row, 1);
      int last = tiles.tile(row, tiles.lastColumn());
      long squares = FLOOR & Tiles.rowsUpTo(Math.min(row + 7, tiles.lastRow()));
      Arrays.fill(floor, first, last + 1, squares);
      floor[first] &= ~Tiles.column(0);
      floor[last] &= Tiles.columnsUpTo(tiles.lastColumn());
    }
    return floor;
  }

  private void watch(long[] unseen, int row, int column, Facing facing) {
    int own = tiles.tile(row, column);
    int stride = tiles.stride();
    long ahead =
        switch (facing) {
          case LEFT -> {
            clear(unseen, Tiles.row(row), tiles.tile(row, 1), own - 1, 1);
            yield Tiles.row(row) & Tiles.columnsUpTo(column);
          }
          case RIGHT -> {
            clear(unseen, Tiles.row(row), own + 1, tiles.tile(row, tiles.lastColumn()), 1);
            yield Tiles.row(row) & ~Tiles.columnsUpTo(column - 1);
          }
          case FRONT -> {
            clear(unseen, Tiles.column(column), tiles.tile(0, column), own - stride, stride);
            yield Tiles.column(column) & Tiles.rowsUpTo(row);
          }
          case BACK -> {
            clear(unseen, Tiles.column(column), own + stride, unseen.length - 1, stride);
            yield Tiles.column(column) & ~Tiles.rowsUpTo(row - 1);
          }
        };
    unseen[own] &= ~ahead;
  }

  private static void clear(long[] unseen, long squares, int first, int last, int distance) {
    for (int tile = first; tile <= last; tile += distance) {
      unseen[tile] &= ~squares;
    }
  }

  private void restoreRow(long[] unseen, long[] floor, int row) {
    for (int tile = tiles.tile(row, 1); tile <= tiles.tile(row, tiles.lastColumn()); tile++) {
      unseen[tile] |= floor[tile] & Tiles.row(row);
    }
  }
}
