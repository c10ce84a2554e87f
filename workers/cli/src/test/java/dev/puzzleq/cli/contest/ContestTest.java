package dev.puzzleq.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.solvers.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContestTest {
  @Test
  void everyPuzzleHasOne() {
    assertThat(Puzzles.names().stream().map(Contest::named).map(Contest::puzzle))
        .containsExactlyElementsOf(Puzzles.names());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -1  | the answer to odkryj 1 1 is -1; the game is lost
          1 2 | the answer to odkryj 3 3 is 2; it must be 0, 1 or -1
          1   | the input ended with no answer to odkryj 3 3
          """)
  void saperFailsWhenTheGameCannotGoOn(String answers, String message) {
    assertThatExceptionOfType(Exit.class)
        .isThrownBy(() -> new SaperContest().solve(Text.of(answers), new Answers(line -> {}, null)))
        .withMessage(message)
        .satisfies(exit -> assertThat(Exit.report(exit)).isEqualTo(Exit.FAILED));
  }
}
