package dev.puzzleq.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Program.Result;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Tag("no-broker")
class JudgeIT {
  /** Leaves an orphan, a child in another session and a grandchild, and lists them in $0. */
  private static final String BREEDER =
      """
      (sleep 600 & echo $! >> "$0")
      setsid sleep 600 & echo $! >> "$0"
      { (sleep 600 & echo $! >> "$0"; echo; wait) & } | read started
      echo $$ >> "$0"
      """;

  @TempDir Path directory;

  @Test
  void acceptsOurPlayerOnEveryBoard() {
    var command = new ArrayList<>(Program.puzzleq("judge", "saper", "--time-limit=180", "--"));
    command.addAll(Program.puzzleq("solve", "saper"));

    Result result = Program.run("", command);

    assertThat(result.status()).isZero();
    assertThat(result.out().lines()).filteredOn(line -> line.endsWith(": accepted")).hasSize(8);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void leavesNothingRunning() throws IOException {
    Path pids = directory.resolve("pids");

    Result result = Program.run("", judging(BREEDER + "echo bomba 3 3; wait", pids.toString()));

    assertThat(result.out()).endsWith("bomb at (3,3): accepted\nwon 1 of 8\n");
    assertAllEnd(pids, 8 * 4);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void leavesNothingRunningWhenItIsTerminated() throws IOException {
    Path pids = Files.createFile(directory.resolve("pids"));
    try (Program judge = Program.start(judging(BREEDER + "wait", pids.toString()))) {
      Wait.until("the program has bred", () -> Files.readAllLines(pids).size() == 4);
      judge.signal("TERM");

      assertThat(judge.finish()).isEqualTo(new Result(143, "", ""));
      assertAllEnd(pids, 4);
    }
  }

  private static String[] judging(String script, String argument) {
    return new String[] {"judge", "saper", "--time-limit=180", "--", "sh", "-c", script, argument};
  }

  /** A killed process that nobody has reaped yet is still listed, but has no command. */
  private static void assertAllEnd(Path file, int count) throws IOException {
    List<String> pids = Files.readAllLines(file);
    assertThat(pids).hasSize(count);
    for (String pid : pids) {
      Wait.until(
          "process " + pid + " ends",
          () -> ProcessHandle.of(Long.parseLong(pid)).flatMap(p -> p.info().command()).isEmpty());
    }
  }
}
