package dev.puzzleq.solvers.ninja;

/**
 * Cuts rows 0 to 2n of a hall into tiles of 8×8 squares, one {@code long} each with a byte per row.
 * Square tiles suit a search front that runs in any direction, where a word per stretch of row
 * suits only a level one. Empty tiles lie around the hall, two deep at the front and the back, so
 * that looking at a neighbour of a neighbour needs no bounds check.
 */
record Tiles(int n) {
  static final long FRONT_EDGE = 0xFFL;
  static final long BACK_EDGE = FRONT_EDGE << 56;
  static final long LEFT_EDGE = 0x0101010101010101L;
  static final long RIGHT_EDGE = LEFT_EDGE << 7;

  int lastRow() {
    return 2 * n;
  }

  int lastColumn() {
    return 2 * n - 1;
  }

  /** The distance from a tile to the one behind it. */
  int stride() {
    return lastColumn() / 8 + 2;
  }

  int count() {
    return (lastRow() / 8 + 5) * stride();
  }

  int tile(int row, int column) {
    return (row / 8 + 2) * stride() + column / 8;
  }

  /** The column of the first of these squares of a tile. */
  int firstColumn(int tile, long squares) {
    return tile % stride() * 8 + Long.numberOfTrailingZeros(squares) % 8;
  }

  static long square(int row, int column) {
    return row(row) & column(column);
  }

  static long row(int row) {
    return FRONT_EDGE << (row % 8 * 8);
  }

  static long column(int column) {
    return LEFT_EDGE << (column % 8);
  }

  /** The squares of a tile in this row and the lower ones. */
  static long rowsUpTo(int row) {
    return -1L >>> (56 - row % 8 * 8);
  }

  /** The squares of a tile in this column and the lower ones. */
  static long columnsUpTo(int column) {
    return LEFT_EDGE * (0xFF >>> (7 - column % 8));
  }
}
