package dev.puzzleq.handlers.wallgrid;

import java.util.function.IntPredicate;

/**
 * Tells how many rooms a removal joins, from the floor's bits alone.
 *
 * <p>A walker starts on each floor cell beside the wall cell, and walks with one hand on the wall.
 * It goes round its room's outline, and so comes back to that wall cell. If it comes back on
 * another side, the two sides are in one room. In a plane the converse holds too: a room has only
 * one outline along one piece of wall, so the walks link all of its sides.
 *
 * <p>The walkers take turns, and the last need not finish, since only one side is left for it to
 * reach. A removal therefore costs the second longest walk, which is usually a few steps.
 *
 * <p>Cells are numbered row by row. The border is always wall, so no walker leaves the grid.
 */
final class Outlines {
  /** In place of a number of rooms. */
  static final int UNKNOWN = -1;

  private static final int SIDES = 4;
  private static final int NOBODY = -1;

  private final IntPredicate isFloor;

  /** What each direction adds to a cell's number, clockwise. */
  private final int[] move;

  // One walker for each side, known by the direction in which its hand pointed at the start.
  private final int[] cell = new int[SIDES];
  private final int[] hand = new int[SIDES];
  private final int[] room = new int[SIDES];

  /** A maze can make the walks cost more than a count of the whole grid. They give up by then. */
  private int stepsLeft;

  Outlines(int n, IntPredicate isFloor) {
    this.isFloor = isFloor;
    move = new int[] {1, n, -1, -n};
    stepsLeft = n * n / 2;
  }

  /**
   * The number of rooms once this wall cell is floor, given the number now. Either may be unknown.
   */
  int roomsWithout(int wall, int roomsNow) {
    if (roomsNow == UNKNOWN) {
      return UNKNOWN;
    }
    int walking = placeWalkers(wall);
    int joined = walking;
    for (int walker = 0; walking > 1; walker = (walker + 1) % SIDES) {
      if (cell[walker] == NOBODY) {
        continue;
      }
      if (--stepsLeft < 0) {
        return UNKNOWN;
      }
      step(walker);
      if (cell[walker] + move[hand[walker]] == wall) {
        joined -= link(room[walker], room[hand[walker]]) ? 1 : 0;
        cell[walker] = NOBODY;
        walking--;
      }
    }
    return roomsNow + 1 - joined;
  }

  private int placeWalkers(int wall) {
    int placed = 0;
    for (int side = 0; side < SIDES; side++) {
      boolean open = isFloor.test(wall - move[side]);
      cell[side] = open ? wall - move[side] : NOBODY;
      hand[side] = side;
      room[side] = side;
      placed += open ? 1 : 0;
    }
    return placed;
  }

  /** Moves a walker's hand to the next face of the wall. */
  private void step(int walker) {
    int forward = (hand[walker] + 1) % SIDES;
    int ahead = cell[walker] + move[forward];
    int roundTheCorner = ahead + move[hand[walker]];
    if (!isFloor.test(ahead)) {
      hand[walker] = forward;
    } else if (!isFloor.test(roundTheCorner)) {
      cell[walker] = ahead;
    } else {
      cell[walker] = roundTheCorner;
      hand[walker] = (forward + 2) % SIDES;
    }
  }

  /** Notes that two rooms are one, and tells whether that is news. */
  private boolean link(int one, int other) {
    for (int side = 0; side < SIDES; side++) {
      room[side] = room[side] == other ? one : room[side];
    }
    return one != other;
  }
}
