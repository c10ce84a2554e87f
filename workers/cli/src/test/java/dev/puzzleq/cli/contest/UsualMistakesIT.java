package dev.puzzleq.cli.contest;

import static dev.puzzleq.cli.contest.Classroom.changed;
import static dev.puzzleq.cli.contest.Classroom.example;
import static dev.puzzleq.cli.contest.Classroom.program;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Right programs get full marks within each contest's limits, and the usual mistakes do not. */
class UsualMistakesIT {
  private static final String WRONG = "wrong answer";
  private static final String CRASHED = "crashed";
  private static final String SLOW = "time limit";

  /** A student's mistake, and the verdict that one test gives it on every seed. */
  private record Slip(String student, String test, String verdict) {}

  private final List<String> right = new ArrayList<>();
  private final List<Slip> slips = new ArrayList<>();
  private Classroom room;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    room = new Classroom(directory);
  }

  @ParameterizedTest
  @ValueSource(strings = {"wallgrid", "saper", "diagonals", "dice", "ninja"})
  void eachGetsItsDue(String puzzle) throws IOException {
    handIn(puzzle);

    judge(puzzle, 1);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(strings = {"wallgrid", "saper", "diagonals", "dice", "ninja"})
  void eachGetsItsDueOnTwentySeeds(String puzzle) throws IOException {
    handIn(puzzle);

    for (int seed = 101; seed <= 120; seed++) {
      judge(puzzle, seed);
    }
  }

  private void handIn(String puzzle) throws IOException {
    switch (puzzle) {
      case "wallgrid" -> wallgrid();
      case "saper" -> saper();
      case "diagonals" -> diagonals();
      case "dice" -> dice();
      default -> ninja();
    }
  }

  private void wallgrid() throws IOException {
    String python = program("wallgrid.py");
    String java = example("b/WallGrid.java");
    String c = program("wallgrid.c");
    String skipsFloor = "if (parent[cell] != 0) return; parent[cell] = cell;";
    right("python.py", python + "print('a debugging line')\n");
    right("halving.py", example("a/wallgrid.py"));
    right("java.java", "package hw;\n" + changed(java, "parent[cell] = cell;", skipsFloor));
    right("c.c", c);

    slip("twice.c", "4-removed-twice", WRONG, changed(c, "if (parent[cell]) return;", ""));
    slip("never-empty.c", "4-removed-twice", WRONG, changed(c, "\", rooms", "\", rooms + !rooms"));
    slip("loop.c", "5-loops", WRONG, changed(c, " || find(near[i]) == find(cell)", ""));
    slip("not-root.c", "5-loops", WRONG, changed(c, "parent[find(cell)] =", "parent[cell] ="));
    slip("edge.c", "3-corners", WRONG, changed(c, "== 2)", "== 2 && x < n - 1)"));
    slip("wraps.c", "3-corners", WRONG, changed(c, "SIDE = 101", "SIDE = 98"));
    slip("byte.c", "6-repeats", WRONG, changed(c, ", rooms;", "; static unsigned char rooms;"));
    slip("diagonal.py", "6-repeats", WRONG, changed(python, "y + 1):", "y + 1), (x - 1, y - 1):"));
    slip("flood.py", "7-many-counts", SLOW, program("flood.py"));

    // The recursion in find is too deep unless it links by size.
    String bySize = "sorted((new, old), key=self.size.get)";
    slip("old-root.py", "9-corridors", CRASHED, changed(python, bySize, "new, old"));
    slip("new-root.py", "9-corridors", CRASHED, changed(python, bySize, "old, new"));
    String key = "self.size.get";
    slip("most-x.py", "7-many-counts", CRASHED, changed(python, key, "None"));
    slip("least-x.py", "7-many-counts", CRASHED, changed(python, key, "None, reverse=True"));
    slip("most-y.py", "8-full-size", CRASHED, changed(python, key, "lambda c: (c[1], c[0])"));
    slip("least-y.py", "8-full-size", CRASHED, changed(python, key, "lambda c: (-c[1], -c[0])"));
    slip("recursive-fill.py", "9-corridors", CRASHED, program("fill.py"));
  }

  private void saper() throws IOException {
    String python = program("saper.py");
    right("python.py", python);
    right("java.java", program("Saper.java"));
    right("c.c", program("saper.c"));

    String illegal = "illegal reveal";
    slip("guess.py", "adversary", "wrong mark", changed(python, "near(1, 2)", "True"));
    slip("mirror.py", "adversary", "wrong mark", changed(python, ", bomb)", ", bomb[::-1])"));
    slip("unsafe.py", "adversary", illegal, changed(python, "near(1, 2)", "near(3, 3)"));
    slip("repeat.py", "adversary", illegal, changed(python, "near(1, 2)", "near(1, 1)"));
    slip("status.py", "adversary", CRASHED, python + "sys.exit(bomb != '1 3')\n");
  }

  private void diagonals() throws IOException {
    String c = program("diagonals.c");
    right("python.py", program("diagonals.py"));
    right("java.java", program("Diagonals.java"));
    right("c.c", c);

    slip("triangle.c", "2-small", WRONG, sides(c, "n == 1 ? 3 : low"));
    slip("strict.c", "3-exact-counts", WRONG, changed(c, "/ 2 < n", "/ 2 <= n"));
    slip("narrow-n.c", "3-exact-counts", WRONG, changed(c, "sides(long long n", "sides(int n"));
    slip("float.c", "4-just-above", WRONG, sides(c, "ceilf(1.5f + sqrtf(2.0f * n + 2.25f))"));
    slip("epsilon.c", "4-just-above", WRONG, sides(c, "ceil(1.5 + sqrt(2 * n + 2.25) - 1e-7)"));
    slip("bound.c", "5-largest", WRONG, changed(c, "50000000", "44721361"));
    slip("narrow-sum.c", "6-large-sum", WRONG, changed(c, "long long sum", "unsigned sum"));
    slip("array.c", "7-full-size", WRONG, changed(c, "n; scanf", "n, i = 0; i++ < 1e5 && scanf"));
  }

  private static String sides(String c, String formula) {
    return changed(c, "return low;", "return " + formula + ";");
  }

  private void dice() throws IOException {
    String c = program("dice.c");
    right("python.py", program("dice.py"));
    right("java.java", program("Dice.java"));
    right("c.c", c);

    slip("kept-die.c", "2-single-rolls", WRONG, changed(c, "int top", "static int top"));
    slip("zero-digit.c", "2-single-rolls", WRONG, changed(c, ">= '0'", "> '0'"));
    slip("kept-sign.c", "3-signs", WRONG, changed(c, "int sign", "static int sign"));
    slip("minus.c", "3-signs", WRONG, changed(c, "sign = -1", "sign = -sign"));
    slip("one-digit.c", "4-short-routes", WRONG, changed(c, "count * 10 + ", ""));
    slip("buffer.c", "6-largest-counts", WRONG, changed(c, "[1002]", "[1000]"));
    slip("float.c", "6-largest-counts", WRONG, changed(c, "int place", "float place"));
    slip("steps.c", "7-full-size", SLOW, changed(c, "rolls % 4", "rolls"));
    slip("short.c", "8-mixed-counts", WRONG, changed(c, "int count", "short count"));
  }

  private void ninja() throws IOException {
    String cpp = program("ninja.cpp");
    right("python.py", program("ninja.py"));
    right("java.java", program("Ninja.java"));
    right("cpp.cpp", cpp);

    String wait = "move < 5";
    String search = "crosses(2 * n)";
    slip("restless.cpp", "3-must-wait", WRONG, changed(cpp, wait, "move < (row == 0 ? 5 : 4)"));
    slip("turning.cpp", "4-must-turn-back", WRONG, changed(cpp, "+ turn)", "+ 4 - turn)"));
    slip("forward.cpp", "4-must-turn-back", WRONG, changed(cpp, "r < 0", "r < row"));
    slip("period.cpp", "4-must-turn-back", WRONG, changed(cpp, "1) % 8", "1) % 4"));
    slip("left-wall.cpp", "5-small-halls", WRONG, changed(cpp, "c < 1", "c < 0"));
    slip("right-wall.cpp", "5-small-halls", WRONG, changed(cpp, "c >= end", "c > end"));
    slip("gives-up.cpp", "6-full-size", WRONG, changed(cpp, search, "n < 250 && " + search));
    slip("impatient.cpp", "6-full-size", WRONG, changed(cpp, "i < size", "i < size && i < 2e5"));
    slip("hopes.cpp", "7-no-way-out", WRONG, changed(cpp, search, "n == 250 || " + search));
    slip("kept-view.cpp", "8-medium-halls", WRONG, changed(cpp, "sizeof seen", "0"));
    slip("small-only.cpp", "9-mazes", WRONG, changed(cpp, search, "n > 30 || " + search));
  }

  private void right(String file, String source) throws IOException {
    right.add(handIn(file, source));
  }

  private void slip(String file, String test, String verdict, String source) throws IOException {
    slips.add(new Slip(handIn(file, source), test, verdict));
  }

  private String handIn(String file, String source) throws IOException {
    room.handIn(file, source);
    return file.substring(0, file.indexOf('.'));
  }

  private void judge(String puzzle, int seed) throws IOException {
    String option = "--seed=" + seed;
    Result result =
        puzzle.equals("saper")
            ? room.judge(puzzle, option, "--adversary")
            : room.judge(puzzle, option);

    assertThat(result.status()).as(result.err()).isEqualTo(1);
    for (String student : right) {
      assertThat(room.verdicts(student).values())
          .as("%s with %s:%n%s", student, option, result.out())
          .containsOnly("accepted");
    }
    for (Slip slip : slips) {
      // The program is right but for its mistake, so it passes some other test.
      assertThat(room.verdicts(slip.student))
          .as("%s with %s", slip.student, option)
          .containsEntry(slip.test, slip.verdict)
          .containsValue("accepted");
    }
  }
}
