package dev.puzzleq.solvers.wallgrid;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Shown;
import java.util.ArrayList;
import java.util.List;

/**
 * An n×n grid that starts as solid wall. Its rooms are a union-find, by size and with path halving.
 * Not thread-safe.
 */
public final class WallGrid {
  private static final int MAX_SIZE = 1_000;
  private static final int WALL = 0;

  private final int n;

  // Each entry is WALL, minus the room's area at its root, or else the index of a parent. Index 0
  // is a corner and so nobody's parent, which lets a new array be all wall with no filling.
  private final int[] cells;
  private int count;

  /** Takes a size from 1 to 1,000. */
  public WallGrid(int n) {
    checkSize(n);
    this.n = n;
    this.cells = new int[n * n];
  }

  /** Makes floor of column x in row y, both from 2 to n−1, and tells whether it was wall. */
  public boolean remove(int x, int y) {
    checkCell(n, x, y);
    int cell = index(x, y);
    if (cells[cell] != WALL) {
      return false;
    }
    cells[cell] = -1;
    count++;
    int room = join(cell, cell - 1);
    room = join(room, cell + 1);
    room = join(room, cell - n);
    join(room, cell + n);
    return true;
  }

  /** The number of rooms: areas of floor whose cells are connected through their sides. */
  public int count() {
    return count;
  }

  public int size() {
    return n;
  }

  /** False for a wall and for anything off the grid. */
  public boolean isFloor(int x, int y) {
    return isInner(n, x) && isInner(n, y) && cells[index(x, y)] != WALL;
  }

  /** The grid from row 1 on, with {@code #} for wall and {@code .} for floor. */
  public List<String> rows() {
    List<String> rows = new ArrayList<>(n);
    char[] row = new char[n];
    for (int y = 1; y <= n; y++) {
      for (int x = 1; x <= n; x++) {
        row[x - 1] = cells[index(x, y)] == WALL ? '#' : '.';
      }
      rows.add(new String(row));
    }
    return rows;
  }

  public static void checkSize(int n) {
    if (n < 1 || n > MAX_SIZE) {
      String message = "n is " + Shown.number(n) + "; a grid's size must be from 1 to " + MAX_SIZE;
      throw n < 1 ? RuleViolation.invalid("n", message) : RuleViolation.aboveLimit("n", message);
    }
  }

  public static void checkCell(int n, int x, int y) {
    checkCoordinate(n, "x", x);
    checkCoordinate(n, "y", y);
  }

  /** Checks the pair at this index of a request's {@code cells}. */
  public static void checkCell(int n, int x, int y, int index) {
    if (!isInner(n, x)) {
      throw notRemovable("cells[" + index + "][0]", n, "x", x);
    }
    if (!isInner(n, y)) {
      throw notRemovable("cells[" + index + "][1]", n, "y", y);
    }
  }

  static void checkCoordinate(int n, String name, int value) {
    if (!isInner(n, value)) {
      throw notRemovable(name, n, name, value);
    }
  }

  private static boolean isInner(int n, int coordinate) {
    return coordinate > 1 && coordinate < n;
  }

  private static RuleViolation notRemovable(String path, int n, String name, int value) {
    String where = value == 1 || value == n ? ", on the border" : ", off the grid";
    String allowed = n < 3 ? "nothing" : n == 3 ? "only 2" : "only 2 to " + (n - 1);
    String rule = "in a grid of size " + n + " " + allowed + " can be removed";
    return RuleViolation.invalid(path, name + " is " + Shown.number(value) + where + "; " + rule);
  }

  private int index(int x, int y) {
    return (y - 1) * n + (x - 1);
  }

  /** Merges a room with a neighbouring cell's, if that is floor, and returns the new root. */
  private int join(int room, int neighbour) {
    int other = cells[neighbour] == WALL ? room : root(neighbour);
    if (other == room) {
      return room;
    }
    int larger = cells[room] < cells[other] ? room : other;
    int smaller = larger == room ? other : room;
    cells[larger] += cells[smaller];
    cells[smaller] = larger;
    count--;
    return larger;
  }

  private int root(int start) {
    int cell = start;
    while (cells[cell] > 0) {
      int grandparent = cells[cells[cell]];
      if (grandparent > 0) {
        cells[cell] = grandparent;
      }
      cell = cells[cell];
    }
    return cell;
  }
}
