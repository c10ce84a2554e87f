package dev.puzzleq.solvers.saper;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefereeTest {
  private final Referee referee = new Referee(new Cell(2, 1));

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 1", "0, 2", "1, 5"})
  void revealingARepeatTheBombOrOffTheBoardLosesTheGame(int row, int column) {
    assertThat(referee.reveal(1, 1)).isEqualTo(1);
    assertThat(referee.reveal(row, column)).isEqualTo(-1);
    assertThat(referee.mark(2, 1)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"2, 1, true", "1, 2, false", "1, 4, false"})
  void onlyAMarkOnTheBombWins(int row, int column, boolean wins) {
    assertThat(referee.mark(row, column)).isEqualTo(wins);
  }

  @Test
  void theBombIsOnTheBoardAndNotInTheFirstCell() {
    assertInvalid("bomb.row", () -> new Referee(new Cell(4, 1)));
    assertInvalid("bomb.column", () -> new Referee(new Cell(1, 0)));
    assertInvalid("bomb", () -> new Referee(new Cell(1, 1)));
  }
}
