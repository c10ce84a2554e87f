package dev.puzzleq.contest.solve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contracts.internal.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SolverTest {
  @TempDir Path directory;

  @Test
  void aPuzzleNeedNotHaveAContest() {
    assertThatExceptionOfType(Exit.class)
        .isThrownBy(() -> Contest.of("tally"))
        .withMessage("tally has no contest text; send it jobs with `puzzleq submit`")
        .satisfies(failure -> assertThat(failure.status()).isEqualTo(Exit.USAGE));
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
  void saperFailsWhenTheGameCannotGoOn(String answers, String message) throws IOException {
    var input = new Input(Files.writeString(directory.resolve("answers"), answers));
    var ignored = new Answers(line -> {}, null);

    assertThatExceptionOfType(Exit.class)
        .isThrownBy(() -> Solver.local().solve(Contest.of("saper"), input, ignored))
        .withMessage(message)
        .satisfies(failure -> assertThat(failure.status()).isEqualTo(Exit.FAILED));
  }
}
