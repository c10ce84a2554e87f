package dev.puzzleq.solvers.saper;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.solvers.saper.Ruling.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdversaryTest {
  @Test
  void ourPlayerWinsAndNeedsAllFourReveals() {
    Referee adversary = Referee.adversary();
    List<Reveal> history = new ArrayList<>();
    Move move = Player.next(history);
    for (; !move.mark(); move = Player.next(history)) {
      int answer = adversary.reveal(move.row(), move.column());
      history.add(new Reveal(move.row(), move.column(), answer));
    }

    assertThat(adversary.mark(move.row(), move.column())).isTrue();
    assertThat(history).hasSize(4);
  }

  @Test
  void inTheWholeGameTreeItNeverContradictsItselfAndLuckNeverWins() {
    assertThat(walk(List.of(), List.of())).as("games won").isPositive();
  }

  @Test
  void blankLinesAreSkippedAndNoMoveMayFollowTheEnd() {
    assertThat(Referee.adversary().rule(List.of(" ", "odkryj 1 1\r", "pass", "")).verdict())
        .isEqualTo(Verdict.BAD_LINE);
    assertInvalid("moves[1]", () -> Referee.adversary().rule(List.of("pass", "odkryj 1 1")));
  }

  @Test
  void anOverlongLineIsBadEvenIfItHoldsAMove() {
    assertThat(Referee.adversary().rule(List.of("odkryj 1 1" + " ".repeat(991))).verdict())
        .isEqualTo(Verdict.BAD_LINE);
  }

  /** Tries every move after these, and returns how many of the games were won. */
  private static int walk(List<String> lines, List<Reveal> history) {
    List<Cell> candidates = GameTree.candidates(history);
    assertThat(candidates).as("cells that fit %s", history).isNotEmpty();
    assertEnds(with(lines, "pass"), history, Verdict.BAD_LINE);
    int won = 0;
    for (Cell cell : with(GameTree.CELLS, new Cell(0, 4))) {
      boolean certain = candidates.equals(List.of(cell));
      List<String> marked = with(lines, new Move(true, cell.row(), cell.column()).line());
      assertEnds(marked, history, certain ? Verdict.ACCEPTED : Verdict.WRONG_MARK);
      won += certain ? 1 : 0;

      List<String> revealed = with(lines, new Move(false, cell.row(), cell.column()).line());
      boolean repeated = lines.contains(revealed.get(lines.size()));
      if (repeated || candidates.contains(cell) || !GameTree.CELLS.contains(cell)) {
        assertEnds(revealed, history, Verdict.ILLEGAL_REVEAL);
      } else {
        Ruling ruling = Referee.adversary().rule(revealed);
        assertThat(ruling.bomb()).isEmpty();
        int answer = ruling.answers().get(lines.size());
        won += walk(revealed, with(history, new Reveal(cell.row(), cell.column(), answer)));
      }
    }
    return won;
  }

  /** The bomb must fit the earlier answers, and a referee with that board must rule the same. */
  private static void assertEnds(List<String> lines, List<Reveal> history, Verdict verdict) {
    Ruling ruling = Referee.adversary().rule(lines);
    Cell bomb = ruling.bomb().orElseThrow();
    List<Integer> answers = history.stream().map(Reveal::answer).toList();

    assertThat(ruling.verdict()).isEqualTo(verdict);
    assertThat(ruling.answers())
        .isEqualTo(verdict == Verdict.ILLEGAL_REVEAL ? with(answers, -1) : answers);
    assertThat(GameTree.candidates(history).contains(bomb)).isTrue();
    assertThat(new Referee(bomb).rule(lines)).isEqualTo(ruling);
  }

  private static <T> List<T> with(List<T> items, T next) {
    return Stream.concat(items.stream(), Stream.of(next)).toList();
  }
}
