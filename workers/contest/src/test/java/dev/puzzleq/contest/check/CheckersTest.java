package dev.puzzleq.contest.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contest.solve.Solver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckersTest {
  @TempDir Path directory;

  @Test
  void answersThatWentToDiskServeManyOutputsAfterTheInputIsGone() throws IOException {
    Input input = save("routes.in", "60000 " + "X.".repeat(60_000));
    String rest = "position (1,0), 3 dots\n".repeat(59_999);

    try (var checker =
        new AnswerChecker(out -> Solver.local().solve(Contest.of("dice"), input, out))) {
      Files.delete(input.path());

      assertThat(checker.check(save("a.out", "position (1, 0), 3 dots\n" + rest)).summary())
          .isEqualTo("60000 of 60000 right");
      assertThat(checker.check(save("b.out", "oops\n" + rest)).summary())
          .startsWith("59999 of 60000 right; line 1, column 1: expected 'position' in answer 1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 WBBBB   | true  | correct in 10 s; the earliest is 8 s
          3 WWWBBBB | false | move 5: seen by the guard at row 1, column 1
          2 BBBB    | false | the entry is 2; it must be an odd column from 1 to 3
          ''        | false | line 1, column 1: expected the entry column, but the text ends here
          """)
  void anyRouteFileGetsAVerdict(String route, boolean correct, String summary) throws IOException {
    var checker = Contest.of("ninja").routeChecker(save("hall.in", "1 2 1 1 1 L"), Solver.local());

    GradedOutput report = checker.check(save("route.out", route));

    assertThat(report.correct()).isEqualTo(correct);
    assertThat(report.summary()).isEqualTo(summary);
  }

  @ParameterizedTest
  @CsvSource({"0, no hall", "2 1 0 1 0, several halls"})
  void aRouteNeedsExactlyOneHall(String halls, String fault) throws IOException {
    Input input = save("halls.in", halls);

    assertThatThrownBy(() -> Contest.of("ninja").routeChecker(input, Solver.local()))
        .hasMessageContaining("halls.in has " + fault);
  }

  @Test
  void aFolderStandsForItsVisibleFilesInOrder() throws IOException {
    var folder = new Input(directory);
    save(".DS_Store", "");
    assertThatThrownBy(folder::files).hasMessageEndingWith("has no files");

    Input second = save("b.txt", "");
    Input first = save("a.out", "");

    assertThat(folder.files()).containsExactly(first, second);
    assertThat(first.files()).containsExactly(first);
  }

  private Input save(String name, String text) throws IOException {
    return new Input(Files.writeString(directory.resolve(name), text));
  }
}
