package dev.puzzleq.solvers.saper;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Shown;
import java.util.List;

/** A player that never risks the bomb, and needs as few reveals as possible in the worst case. */
public final class Player {
  private Player() {}

  /** The move after these reveals, whoever made them and in whatever order. */
  public static Move next(List<Reveal> history) {
    int candidates = Board.HIDING_PLACES;
    int revealed = 0;
    for (int i = 0; i < history.size(); i++) {
      Reveal reveal = history.get(i);
      check(reveal, i, revealed);
      int cell = Board.index(reveal.row(), reveal.column());
      revealed |= 1 << cell;
      candidates &= reveal.answer() == 1 ? Board.neighbours(cell) : ~Board.neighbours(cell);
    }
    candidates &= ~revealed;
    if (candidates == 0) {
      throw RuleViolation.invalid(
          "history", "no place for the bomb fits this history; check its cells and answers");
    }
    return Strategy.move(candidates);
  }

  private static void check(Reveal reveal, int index, int revealed) {
    int row = reveal.row();
    int column = reveal.column();
    if (!Board.contains(row, column)) {
      throw Board.offBoard(path(index), row, column);
    }
    if (reveal.answer() != 0 && reveal.answer() != 1) {
      throw RuleViolation.invalid(
          path(index) + ".answer",
          "answer is " + Shown.number(reveal.answer()) + "; a game goes on only after 0 or 1");
    }
    if (Board.has(revealed, Board.index(row, column))) {
      throw RuleViolation.invalid(
          path(index), "(" + row + "," + column + ") is revealed twice; list each cell once");
    }
  }

  private static String path(int index) {
    return "history[" + index + "]";
  }
}
