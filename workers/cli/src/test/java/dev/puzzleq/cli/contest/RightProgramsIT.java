package dev.puzzleq.cli.contest;

import static dev.puzzleq.cli.contest.Classroom.example;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Right programs pass, however they are laid out and however the teacher saved the tests. */
class RightProgramsIT {
  private static final String SUM_IS_70 = "10 100 1000 0\n";
  private static final String ONE_ROOM = "5\nremove 2 3\ncount\n";
  private static final String READS = "input()\nprint(70)\n";
  private static final String GUARD = "if __name__ == '__main__': ";

  private Classroom room;
  private Path tests;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    room = new Classroom(directory);
    tests = Files.createDirectory(directory.resolve("tests"));
  }

  @Test
  void javaStartsInTheClassThatDeclaresMain() throws IOException {
    room.handIn(
        "a.java",
        """
        class Again { void run() { Main.main(new String[0]); } }
        class Main {
          public static void main(String[] args) {
            record Sum(long value) {}
            new Runnable() {
              public void run() { System.out.println(new Sum(70L).value()); }
            }.run();
          }
        }
        """);
    room.handIn(
        "b.java",
        """
        class Demo { public static void main(String[] args) {} }
        public class Main { public static void main(String[] args) { System.out.println(70); } }
        """);

    assertAllPass("diagonals", SUM_IS_70);
  }

  @Test
  void aJavaFileIsNamedAfterItsTopLevelPublicType() throws IOException {
    room.handIn(
        "a.java",
        """
        class Die {
          public enum Face {}
          char[] marks = {'\\u0041','{'};
          String picture = \"""
              {
              \""";
        }
        public abstract strictfp sealed @SuppressWarnings({"all"}) class Main {
          public static void main(String[] args) { System.out.println(70); }
        }
        final class Only extends Main {}
        """);

    assertAllPass("diagonals", SUM_IS_70);
  }

  @Test
  void anEclipseProjectsModuleIsLeftOut() throws IOException {
    room.handIn("a/src/module-info.java", "module homework { requires org.junit.jupiter.api; }");
    room.handIn("a/src/hw/WallGrid.java", "package hw;\n" + example("b/WallGrid.java"));

    assertAllPass("wallgrid", ONE_ROOM);
  }

  @Test
  void aGridClassIsCalledWhateverTheCaseOfTheWords() throws IOException {
    room.handIn("a/wallgrid.py", example("a/wallgrid.py"));
    room.handIn("b/WallGrid.java", example("b/WallGrid.java"));

    assertAllPass("wallgrid", "5\nREMOVE 2 3\nCount\n");
  }

  @Test
  void aProgramIsFedPlainText() throws IOException {
    Files.writeString(tests.resolve("wide.in"), SUM_IS_70, UTF_16);
    Files.writeString(tests.resolve("pasted.in"), "10\u00A0100 1000 0\r\n\u001A");
    room.handIn(
        "a.py", "import sys\nassert sys.stdin.buffer.read() == b'10 100 1000 0\\n'\nprint(70)\n");

    assertAllPass("diagonals", "\uFEFF" + SUM_IS_70);
  }

  @Test
  void anIncludedSourceIsNotCompiledAgain() throws IOException {
    String sum = "int sum() { return 70; }\n";
    String main = "#include <stdio.h>\nint sum();\nint main() { printf(\"%d\", sum()); }\n";
    room.handIn("direct/main.cpp", "#include \"sum.cpp\"\n" + main);
    room.handIn("direct/sum.cpp", sum);
    room.handIn("header/main.c", "#include \"lib/sum.h\"\n" + main);
    room.handIn("header/lib/sum.h", "#include \"../sum.c\"\n");
    room.handIn("header/sum.c", sum);
    room.handIn("linked/main.c", "/*\n#include \"sum.c\"\n*/\n" + main);
    room.handIn("linked/trial.c", "#include \"sum.c\"\nint main() {}\n");
    room.handIn("linked/sum.c", sum);

    assertAllPass("diagonals", SUM_IS_70);
  }

  @Test
  void aPythonProgramIsFoundAmongItsTestsAndHelpers() throws IOException {
    String unitTest = "import unittest\n" + GUARD + "unittest.main()\n";
    room.handIn("a/diagonals.py", READS);
    room.handIn("a/test_diagonals.py", unitTest);
    room.handIn("b/sum.py", READS);
    room.handIn("b/checks.py", unitTest);
    room.handIn("b/sum_test.py", "def test_sum(): pass\n");
    room.handIn("c/diagonals.py", READS);
    room.handIn("c/generate.py", GUARD + "print(1)\n");
    room.handIn("d/diagonals.py", "SUM = 70\n");
    room.handIn("d/run.py", "import diagonals\n" + GUARD + "print(diagonals.SUM)\n");
    room.handIn("test_student.py", "import unittest\n" + READS);

    assertAllPass("diagonals", SUM_IS_70);
  }

  @Test
  void aGridClassPassesWhateverItsUnguardedMainDoes() throws IOException {
    String grid = example("a/wallgrid.py");
    room.handIn("asks/wallgrid.py", grid + "def main(): int(input())\nmain()\n");
    room.handIn("exits/wallgrid.py", grid + "import sys\nsys.exit(0)\n");
    room.handIn("early/wallgrid.py", "import sys\nn = int(sys.stdin.readline())\n" + grid);
    room.handIn(
        "typed/wallgrid.py",
        "from __future__ import annotations\nimport dataclasses\n"
            + "@dataclasses.dataclass\nclass Cell: grid: WallGrid\n"
            + grid
            + "WallGrid.cell = Cell\ncount = WallGrid.count\n"
            + "WallGrid.count = lambda self: Cell(self) and count(self)\n");

    assertAllPass("wallgrid", ONE_ROOM);
  }

  private void assertAllPass(String puzzle, String input) throws IOException {
    Files.writeString(tests.resolve("t.in"), input);

    Result result = room.judge(puzzle, "--tests=" + tests, "--time-limit=60");

    assertThat(result.status()).as(result.out() + result.err()).isZero();
  }
}
