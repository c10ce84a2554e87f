package dev.puzzleq.solvers.wallgrid;

/** An n×n grid that starts as solid wall. Not thread-safe. */
public final class WallGrid {
  private final Rooms rooms;

  /** Takes a size from 1 to 1,000. */
  public WallGrid(int n) {
    rooms = new Rooms(n);
  }

  /** Makes floor of the cell in column x and row y, both from 2 to n−1. */
  public void remove(int x, int y) {
    rooms.remove(x, y);
  }

  /** The number of rooms: areas of floor whose cells are connected through their sides. */
  public int count() {
    return rooms.count();
  }
}
