package dev.puzzleq.solvers.wallgrid;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static dev.puzzleq.solvers.Violations.assertOverLimit;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class WallGridTest {
  @Property(seed = "1", tries = 200)
  void agreesWithAFloodFillAfterEveryRemoval(
      @ForAll @IntRange(min = 3, max = 16) int n, @ForAll Random random) {
    WallGrid rooms = new WallGrid(n);
    boolean[][] floor = new boolean[n + 1][n + 1];
    for (int i = 0; i < n * n; i++) {
      int x = random.nextInt(2, n);
      int y = random.nextInt(2, n);
      assertThat(rooms.isFloor(x, y)).isEqualTo(floor[x][y]);
      assertThat(rooms.remove(x, y)).isEqualTo(!floor[x][y]);
      floor[x][y] = true;
      assertThat(rooms.count()).isEqualTo(countByFlooding(floor));
    }
  }

  @Test
  void theLargestGridGoesFromAChessboardToOneRoom() {
    WallGrid grid = new WallGrid(1_000);
    for (int colour = 0; colour < 2; colour++) {
      for (int y = 2; y < 1_000; y++) {
        for (int x = 2 + (y + colour) % 2; x < 1_000; x += 2) {
          grid.remove(x, y);
        }
      }
      assertThat(grid.count()).isEqualTo(colour == 0 ? 998 * 998 / 2 : 1);
    }
  }

  @Test
  void xIsTheColumnAndYTheRow() {
    WallGrid rooms = new WallGrid(4);
    rooms.remove(3, 2);
    assertThat(rooms.rows()).containsExactly("####", "##.#", "####", "####");
  }

  @Test
  void onlyInnerCellsCanBeRemoved() {
    assertThat(assertInvalid("x", () -> new WallGrid(5).remove(1, 2)))
        .hasMessage("x is 1, on the border; in a grid of size 5 only 2 to 4 can be removed");
    assertThat(assertInvalid("y", () -> WallGrid.checkCell(5, 2, Integer.MIN_VALUE)))
        .hasMessageStartingWith("y is too small");
    assertThat(assertInvalid("x", () -> WallGrid.checkCell(2, 2, 2)))
        .hasMessageContaining("nothing");
    assertInvalid("cells[3][0]", () -> WallGrid.checkCell(5, 5, 2, 3));
    assertInvalid("cells[0][1]", () -> WallGrid.checkCell(5, 2, 6, 0));
  }

  @Test
  void theSizeRunsFromOneToAThousand() {
    assertThat(new WallGrid(1).count()).isZero();
    assertInvalid("n", () -> new WallGrid(0));
    assertOverLimit("n", () -> new WallGrid(1_001));
  }

  private static int countByFlooding(boolean[][] floor) {
    boolean[][] wet = new boolean[floor.length][floor.length];
    int rooms = 0;
    for (int x = 1; x < floor.length; x++) {
      for (int y = 1; y < floor.length; y++) {
        rooms += flood(floor, wet, x, y) ? 1 : 0;
      }
    }
    return rooms;
  }

  private static boolean flood(boolean[][] floor, boolean[][] wet, int x, int y) {
    if (!floor[x][y] || wet[x][y]) {
      return false;
    }
    wet[x][y] = true;
    flood(floor, wet, x - 1, y);
    flood(floor, wet, x + 1, y);
    flood(floor, wet, x, y - 1);
    flood(floor, wet, x, y + 1);
    return true;
  }
}
