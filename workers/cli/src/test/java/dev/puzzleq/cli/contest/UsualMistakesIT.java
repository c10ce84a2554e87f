package dev.puzzleq.cli.contest;

import static dev.puzzleq.cli.contest.Classroom.changed;
import static dev.puzzleq.cli.contest.Classroom.example;
import static dev.puzzleq.cli.contest.Classroom.program;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program.Result;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Right programs get full marks within each contest's limits, and the usual mistakes do not. */
class UsualMistakesIT {
  private Classroom room;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    room = new Classroom(directory);
  }

  @Test
  void wallgrid() throws IOException {
    String python = example("a/wallgrid.py");
    String java = example("b/WallGrid.java");
    String skipsFloor = "if (parent[cell] != 0) return; parent[cell] = cell;";
    room.handIn("right/wallgrid.py", python + "print('a debugging line')\n");
    room.handIn(
        "renamed.java", "package hw;\n" + changed(java, "parent[cell] = cell;", skipsFloor));
    room.handIn("twice/WallGrid.java", java);
    room.handIn("loop.py", changed(python, " and self.find(near) != self.find((x, y))", ""));
    room.handIn("flood.py", program("flood.py"));

    judge("wallgrid");

    assertThat(room.verdicts("renamed").values()).containsOnly("accepted");
    assertFails("twice", "4-removed-twice", "wrong answer");
    assertFails("loop", "5-loops", "wrong answer");
    assertFails("flood", "7-many-counts", "time limit");
  }

  @Test
  void diagonals() throws IOException {
    String c = program("diagonals.c");
    room.handIn("right.c", c);
    room.handIn("narrow.c", changed(c, "long long sum", "unsigned sum"));
    room.handIn(
        "float.c", changed(c, "return s;", "return ceilf(1.5f + sqrtf(2.0f * n + 2.25f));"));
    room.handIn("strict.c", changed(c, "/ 2 < n", "/ 2 <= n"));

    judge("diagonals");

    assertFails("narrow", "6-large-sum", "wrong answer");
    assertFails("float", "4-just-above", "wrong answer");
    assertFails("strict", "3-exact-counts", "wrong answer");
  }

  @Test
  void dice() throws IOException {
    String java = program("Dice.java");
    room.handIn("right.java", java);
    room.handIn("steps.java", changed(java, "rolls % 4", "rolls"));
    room.handIn("minus.java", changed(java, "sign = -1", "sign = -sign"));

    judge("dice");

    assertFails("steps", "7-full-size", "time limit");
    assertFails("minus", "3-signs", "wrong answer");
  }

  @Test
  void ninja() throws IOException {
    String cpp = program("ninja.cpp");
    room.handIn("right.cpp", cpp);
    room.handIn("restless.cpp", changed(cpp, "move < 5", "move < (row == 0 ? 5 : 4)"));
    room.handIn("forward.cpp", changed(cpp, "r < 0", "r < row"));

    judge("ninja");

    assertFails("restless", "3-must-wait", "wrong answer");
    assertFails("forward", "4-must-turn-back", "wrong answer");
  }

  @Test
  void saper() throws IOException {
    String python = program("saper.py");
    room.handIn("right.py", python);
    room.handIn("guess.py", changed(python, "near(1, 2)", "True"));
    room.handIn("status.py", python + "sys.exit(1)\n");

    judge("saper", "--adversary");

    assertThat(room.verdicts("guess")).containsEntry("adversary", "wrong mark");
    assertThat(room.verdicts("status").values()).containsOnly("crashed");
  }

  private void judge(String puzzle, String... options) throws IOException {
    Result result = room.judge(puzzle, options);

    assertThat(result.err()).isEmpty();
    assertThat(result.status()).isEqualTo(1);
    assertThat(room.verdicts("right").values()).as(result.out()).containsOnly("accepted");
  }

  /** The program is right but for its mistake, so it passes some other test. */
  private void assertFails(String student, String test, String verdict) throws IOException {
    assertThat(room.verdicts(student)).containsEntry(test, verdict);
    assertThat(room.verdicts(student).values()).contains("accepted");
  }
}
