package dev.puzzleq.solvers.saper;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Shown;

/** The board's geometry. Cells are numbered row by row, and a set of them is a bit mask. */
final class Board {
  static final int SIDE = 3;
  static final int CELLS = SIDE * SIDE;

  /** Every cell but (1,1). */
  static final int HIDING_PLACES = (1 << CELLS) - 2;

  private static final int[] NEIGHBOURS = findNeighbours();

  private Board() {}

  static int index(int row, int column) {
    return (row - 1) * SIDE + (column - 1);
  }

  static Cell cell(int index) {
    return new Cell(index / SIDE + 1, index % SIDE + 1);
  }

  static int neighbours(int index) {
    return NEIGHBOURS[index];
  }

  static boolean has(int cells, int index) {
    return (cells & (1 << index)) != 0;
  }

  static boolean contains(int row, int column) {
    return inRange(row) && inRange(column);
  }

  /** The violation for a cell, found at this path, that the board does not contain. */
  static RuleViolation offBoard(String path, int row, int column) {
    String name = inRange(row) ? "column" : "row";
    String value = Shown.number(inRange(row) ? column : row);
    return RuleViolation.invalid(
        path + "." + name, name + " is " + value + ", off the board; use 1, 2 or 3");
  }

  private static boolean inRange(int coordinate) {
    return coordinate >= 1 && coordinate <= SIDE;
  }

  private static int[] findNeighbours() {
    int[] neighbours = new int[CELLS];
    for (int a = 0; a < CELLS; a++) {
      for (int b = 0; b < CELLS; b++) {
        if (Math.max(Math.abs(a / SIDE - b / SIDE), Math.abs(a % SIDE - b % SIDE)) == 1) {
          neighbours[a] |= 1 << b;
        }
      }
    }
    return neighbours;
  }
}
