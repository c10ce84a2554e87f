package dev.puzzleq.solvers.saper;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlayerTest {
  @Test
  void everyPositionGetsTheGameTreesMoveOrIsRefused() {
    for (int position = 0; position < Math.pow(3, 9); position++) {
      List<Reveal> history = historyOf(position);
      if (GameTree.candidates(history).isEmpty()) {
        assertInvalid("history", () -> Player.next(history));
      } else {
        assertThat(Player.next(history)).as("%s", history).isEqualTo(GameTree.bestMove(history));
      }
    }
  }

  @Test
  void winsOnAllEightBoardsWithinFourReveals() {
    assertThat(Referee.boards().stream().map(Game::play))
        .hasSize(8)
        .allMatch(game -> game.won() && game.reveals() <= 4);
  }

  @Test
  void aTranscriptAlternatesMovesAndAnswers() {
    assertThat(Game.play(new Cell(2, 2)).transcript())
        .containsExactly("odkryj 1 1", "1", "odkryj 3 3", "1", "bomba 2 2");
  }

  @Test
  void anImpossibleRevealIsNamedByItsIndex() {
    Reveal first = new Reveal(1, 1, 0);
    assertInvalid("history[0].row", () -> Player.next(List.of(new Reveal(0, 1, 0))));
    assertInvalid("history[0].column", () -> Player.next(List.of(new Reveal(1, 4, 0))));
    assertInvalid("history[1].answer", () -> Player.next(List.of(first, new Reveal(2, 1, -1))));
    assertInvalid("history[1]", () -> Player.next(List.of(first, first)));
  }

  /** Each base-3 digit says whether a cell answered 0, answered 1 or is still hidden. */
  private static List<Reveal> historyOf(int position) {
    List<Reveal> history = new ArrayList<>();
    int digits = position;
    for (Cell cell : GameTree.CELLS) {
      if (digits % 3 < 2) {
        history.add(new Reveal(cell.row(), cell.column(), digits % 3));
      }
      digits /= 3;
    }
    return history;
  }
}
