package dev.puzzleq.cli.contest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Program.Result;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SolveRemoteIT {
  private static Deployment deployment;

  @TempDir Path directory;

  @BeforeAll
  static void startWorkers() {
    deployment = new Deployment();
    deployment.startWorkers();
  }

  @AfterAll
  static void stopWorkers() throws Exception {
    deployment.close();
  }

  @ParameterizedTest
  @EnumSource
  @Tag("slow")
  void givesTheLocalAnswersAndPicturesAtContestSize(ContestFile file) throws IOException {
    Contest contest = Contest.of(file.puzzle());
    var command =
        new ArrayList<>(List.of("solve", file.puzzle(), file.savedIn(directory), "--remote"));
    var pictures = new ArrayList<String>();
    if (contest.hasPictures()) {
      command.add("--picture=" + directory.resolve("p.svg"));
      contest.solve(Text.of(file.text), new Answers(line -> {}, pictures::add));
    }

    assertThat(deployment.run("", command.toArray(String[]::new)))
        .isEqualTo(new Result(0, file.answer, ""));
    for (int i = 0; i < pictures.size(); i++) {
      String name = pictures.size() == 1 ? "p.svg" : "p-" + (i + 1) + ".svg";
      assertThat(directory.resolve(name)).content(UTF_8).isEqualTo(pictures.get(i) + "\n");
    }
  }

  @Test
  void theLongestValuesStillFitTheirJobs() {
    Result result =
        deployment.run("1000000000000000000\n".repeat(40_001), "solve", "diagonals", "--remote");

    assertThat(result).isEqualTo(new Result(0, 40_001 * 1_414_213_564L + "\n", ""));
  }

  @Test
  void aFaultKeepsItsLineAndTheGridIsDeleted() {
    String removals = "remove 999 999\n".repeat(100_000);

    Result result =
        deployment.run("1000\n" + removals + "count\nremove 1 2", "solve", "wallgrid", "--remote");

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).startsWith("puzzleq: <stdin>:100003:8: x is 1").hasLineCount(1);
    assertThat(deployment.run("", "grids").out()).doesNotContain("solve-");
  }

  @Test
  void aSignalDeletesTheGrid() {
    try (Program solve = Program.start(deployment.arguments("solve", "wallgrid", "--remote"))) {
      solve.type("777 remove 776 776 count\n");
      var removal =
          deployment
              .tail(deployment.topics.requests("wallgrid"))
              .awaitRecord(job -> new String(job.value(), UTF_8).contains("[776,776]"));
      solve.signal("TERM");
      Wait.until("solve ends", () -> !solve.isAlive());

      var reply = deployment.ask("wallgrid", new String(removal.key(), UTF_8), "{'op':'count'}");
      assertThat(reply.at("/error/code").asString()).isEqualTo("NOT_FOUND");
    }
  }

  @Test
  void playsSaperWithAJobForEachMove() {
    Result result = deployment.run("1\n1\n", "solve", "saper", "--remote");

    assertThat(result).isEqualTo(new Result(0, "odkryj 1 1\nodkryj 3 3\nbomba 2 2\n", ""));
    deployment
        .tail(deployment.topics.responses("saper"))
        .awaitRecord(reply -> new String(reply.value(), UTF_8).contains("bomba 2 2"));
  }

  @Test
  void aFileThatTheWorkersRefuseIsNamedAndTheNextIsSolved() throws Exception {
    Path large = Files.writeString(directory.resolve("large.in"), "1000 count");
    Path small = Files.writeString(directory.resolve("small.in"), "3 remove 2 2 count");
    try (var cramped = new Deployment()) {
      String[] worker = cramped.arguments("worker", "--puzzles=wallgrid", "--grid-quota=64k");
      cramped.closing(Program.start(worker)).awaitLog("ready for jobs");

      Result result =
          cramped.run("", "solve", "wallgrid", large.toString(), small.toString(), "--remote");

      assertThat(result.status()).isEqualTo(1);
      assertThat(result.out()).isEqualTo("1\n");
      assertThat(result.err()).startsWith("puzzleq: " + large + ": CAPACITY_EXCEEDED");
    }
  }

  @Test
  @Tag("slow")
  void givesUpOnceWhenNoWorkerAnswers() throws Exception {
    try (var unstaffed = new Deployment()) {
      unstaffed.createTopic(unstaffed.topics.requests("wallgrid"), 1, Map.of());
      unstaffed.createTopic(unstaffed.topics.responses("wallgrid"), 1, Map.of());
      String file = ContestFile.WALLGRID.savedIn(directory);

      Result result = unstaffed.run("", "solve", "wallgrid", file, file, "--remote", "--timeout=2");

      assertThat(result.status()).isEqualTo(3);
      assertThat(result.out()).isEmpty();
      assertThat(result.err()).hasLineCount(1);
    }
  }
}
