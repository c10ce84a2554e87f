package dev.puzzleq.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the teacher and the students get to read. */
class ReportsIT {
  private static final String USAGE = " \\(\\d+\\.\\d\\d s, [1-9]\\d* MB\\)";

  @TempDir Path directory;
  private Classroom room;
  private Path tests;
  private Path feedback;

  @BeforeEach
  void open() throws IOException {
    room = new Classroom(directory);
    feedback = directory.resolve("feedback");
    tests = Files.createDirectory(directory.resolve("tests"));
    Files.writeString(tests.resolve("a.in"), "10 100 1000 0\n");
    Files.writeString(tests.resolve("b.in"), "2\n".repeat(1_000) + "0\n");
  }

  @Test
  void feedbackHasTheFileEachTestAndTheFirstFailureWithItsInput() throws IOException {
    room.handIn("a/src/sum.py", "print(70)\n");

    room.judge("diagonals", "--tests=" + tests, "--feedback=" + feedback);

    assertThat(Files.readString(feedback.resolve("a.txt")))
        .startsWith("a: passed 1 of 2\nFile: src/sum.py\n")
        .containsPattern("\na: accepted" + USAGE + "\nb: wrong answer" + USAGE + "\n")
        .contains("expected '4000' in answer 1, but found '70'")
        .endsWith("Its input:\n" + "  2\n".repeat(30) + "  ... (2002 bytes in all)\n");
  }

  @Test
  void aCrashShowsItsCauseAfterAnyAmountOfDebugging() throws IOException {
    room.handIn(
        "Deep.java",
        """
        class Deep {
          static int down(int n) { return n == 0 ? 1 / n : down(n - 1); }
          public static void main(String[] args) {
            System.err.println("debugging\\n".repeat(100_000));
            down(2_000);
          }
        }
        """);

    assertThat(room.judge("diagonals", "--tests=" + tests).out())
        .contains("ArithmeticException: / by zero\n  !  at Deep.down(Deep.java:2)");
  }

  @Test
  void namesAndOutputStayText() throws IOException {
    String shouts = "import sys\nprint('\\x1b[2J')\nsys.exit('\\x1b]0;x\\x07\\r=1')\n";
    room.handIn("=cmd|\u001b[2J\n.py", shouts);
    room.handIn("-cmd|\u001b[2J\n.py", shouts);
    room.handIn("b/@SUM(1);=2.py", shouts);
    room.handIn("c/=1;+2.rar", "");

    String report = room.judge("diagonals", "--tests=" + tests, "--feedback=" + feedback).out();

    assertThat(report).contains("=cmd|\\u001b[2J\\u000a: passed 0", "! \\u001b]0;x\\u0007");
    assertThat(room.row("b")).containsEntry("file", "'@SUM(1);'=2.py");
    assertThat(room.row("'=cmd|\\u001b[2J\\u000a")).containsEntry("passed", "0");
    room.assertNeedsReview("c", "=1;'+2.rar");
    assertThat(feedback.toFile().list())
        .containsExactlyInAnyOrder("_cmd___2J_.txt", "_cmd___2J_-2.txt", "b.txt", "c.txt");
    for (String text :
        List.of(
            report,
            Files.readString(room.csv),
            Files.readString(feedback.resolve("_cmd___2J_.txt")))) {
      assertThat(text).doesNotContainPattern("[\\p{Cntrl}&&[^\n]]");
    }
  }

  @Test
  void eachRunDrawsNewTestsAndItsSeedRepeatsThem() throws IOException {
    room.handIn("a.py", "import sys, zlib\nsys.exit(str(zlib.crc32(sys.stdin.buffer.read())))\n");

    String first = room.judge("dice", "--json").out();
    String second = room.judge("dice", "--json").out();
    String seed = first.replaceFirst("(?s).*\"seed\":(\\d+).*", "$1");
    String again = room.judge("dice", "--json", "--seed=" + seed).out();

    assertThat(checksums(again)).isEqualTo(checksums(first));
    assertThat(checksums(second)).filteredOn(checksums(first)::contains).hasSize(1);
    assertThat(room.judge("dice", "--seed=" + seed).out()).startsWith("seed " + seed + ";");
  }

  /** The signal goes to the judge's whole process group, as Ctrl-C in a terminal does. */
  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void anInterruptedRunKeepsItsMarksAndInventsNone(String signal) throws IOException {
    room.handIn("a.py", "print(70)\n");
    for (int i = 0; i < 50; i++) {
      room.handIn("b" + i + ".py", "import time\ntime.sleep(600)\n");
    }
    List<String> command =
        new ArrayList<>(
            Program.puzzleq(
                "judge",
                "diagonals",
                "--tests=" + tests,
                "--time-limit=180",
                "--submissions=" + room.folder,
                "--csv=" + room.csv,
                "--feedback=" + feedback));
    command.add(1, "-Djava.io.tmpdir=" + directory);
    command.add(0, "setsid");
    assertThat(directory.toFile().setExecutable(true, false)).isTrue();

    try (var judge = new Program(command, Map.of())) {
      Wait.until("a is marked", () -> Files.exists(feedback.resolve("a.txt")));
      int cores = Math.min(50, Runtime.getRuntime().availableProcessors());
      Wait.until("a student runs on each core", () -> sleepers(judge).size() == cores);
      List<ProcessHandle> students = sleepers(judge);
      assertThat(
              Program.run("", List.of("sh", "-c", "kill -" + signal + " -" + judge.pid())).status())
          .isZero();

      assertThat(judge.finish().out().contains("a: passed 1 of 2"))
          .isEqualTo(signal.equals("TERM"));
      Wait.until(
          "they end with the judge", () -> students.stream().noneMatch(ReportsIT::isSleeper));
    }
    assertThat(room.row("a")).containsEntry("passed", "1");
    assertThat(room.rows())
        .filteredOn(row -> row.get("note").endsWith("had not reached it"))
        .hasSize(50);
    if (signal.equals("TERM")) {
      assertThat(directory.toFile().list()).noneMatch(name -> name.startsWith("puzzleq-"));
    }
  }

  private static List<ProcessHandle> sleepers(Program judge) {
    return ProcessHandle.of(judge.pid())
        .orElseThrow()
        .descendants()
        .filter(ReportsIT::isSleeper)
        .toList();
  }

  private static boolean isSleeper(ProcessHandle process) {
    return process.info().commandLine().orElse("").matches("\\S*python3\\S* \\S*/b\\d+\\.py");
  }

  private static List<String> checksums(String json) {
    return Pattern.compile("! \\d+").matcher(json).results().map(it -> it.group()).toList();
  }
}
