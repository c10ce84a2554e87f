package dev.puzzleq.faults;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Random;

/**
 * One grid's seeded commands, with the reply that a sequential run gives to each. The floor stays
 * in a small window, which straddles two stored tiles, so that a flood fill can count the rooms.
 */
final class GridModel {
  private static final int N = 100;
  private static final int TOP = 36;
  private static final int LEFT = 2;
  private static final int SIDE = 10;

  /** The outcome is the result as a JSON object, or the code of an error. */
  record Step(String command, String outcome) {
    /** A change that fails does too: the model's fail only because of the grid's state. */
    boolean leavesReceipt() {
      return command.matches("'op':'(create|remove|delete)'.*");
    }
  }

  private final Random random;
  private final boolean shortLived;
  private boolean[][] floor;

  GridModel(long seed) {
    this(seed, false);
  }

  private GridModel(long seed, boolean shortLived) {
    this.random = new Random(seed);
    this.shortLived = shortLived;
  }

  /** Often deleted, and made again without {@code replace}: both fail if they run twice. */
  static GridModel shortLived(long seed) {
    return new GridModel(seed, true);
  }

  Step next() {
    int roll = random.nextInt(100);
    if (floor == null ? roll < 80 : roll < 1) {
      boolean replace = !shortLived || floor != null;
      floor = new boolean[SIDE][SIDE];
      return new Step("'op':'create','n':100,'replace':" + replace, "{'n':100,'rooms':0}");
    } else if (floor == null) {
      return new Step("'op':'count'", "NOT_FOUND");
    } else if (roll < 2 || (shortLived && roll >= 80)) {
      floor = null;
      return new Step("'op':'delete'", "{'deleted':true}");
    } else if (roll < 5) {
      return new Step("'op':'remove','cells':[[50,50],[1,1]]", "INVALID_REQUEST");
    } else if (roll < 7) {
      return new Step("'op':'fly'", "INVALID_REQUEST");
    } else if (roll < 30) {
      return new Step("'op':'count'", "{'rooms':" + rooms() + "}");
    }
    int x = random.nextInt(SIDE);
    int y = random.nextInt(SIDE);
    floor[y][x] = true;
    return new Step(
        "'op':'remove','x':" + (LEFT + x) + ",'y':" + (TOP + y), "{'rooms':" + rooms() + "}");
  }

  /** A step that shows the whole grid. */
  Step show() {
    if (floor == null) {
      return new Step("'op':'show'", "NOT_FOUND");
    }
    var rows = new ArrayList<String>();
    for (int y = 1; y <= N; y++) {
      var row = new StringBuilder();
      for (int x = 1; x <= N; x++) {
        row.append(isFloor(x - LEFT, y - TOP) ? '.' : '#');
      }
      rows.add("'" + row + "'");
    }
    return new Step(
        "'op':'show'", "{'n':100,'rooms':" + rooms() + ",'rows':[" + String.join(",", rows) + "]}");
  }

  private boolean isFloor(int x, int y) {
    return x >= 0 && y >= 0 && x < SIDE && y < SIDE && floor[y][x];
  }

  private int rooms() {
    var seen = new BitSet();
    int rooms = 0;
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
      rooms += flood(cell % SIDE, cell / SIDE, seen) ? 1 : 0;
    }
    return rooms;
  }

  private boolean flood(int x, int y, BitSet seen) {
    if (!isFloor(x, y) || seen.get(y * SIDE + x)) {
      return false;
    }
    seen.set(y * SIDE + x);
    flood(x - 1, y, seen);
    flood(x + 1, y, seen);
    flood(x, y - 1, seen);
    flood(x, y + 1, seen);
    return true;
  }
}
