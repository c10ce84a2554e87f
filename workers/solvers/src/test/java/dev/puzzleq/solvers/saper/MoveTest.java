package dev.puzzleq.solvers.saper;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MoveTest {
  @Test
  void caseAndSpacingDoNotMatter() {
    assertThat(Move.parse(" Bomba\t2  03\r")).contains(new Move(true, 2, 3));
  }

  @Test
  void aCellOffTheBoardStillMakesAMove() {
    assertThat(Move.parse("odkryj -1 99999999999"))
        .contains(new Move(false, -1, Integer.MAX_VALUE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "odkryj 1", "odkryj 1 1 1", "odkryj 1 a", "reveal 1 1"})
  void anythingElseIsNotAMove(String line) {
    assertThat(Move.parse(line)).isEmpty();
  }
}
