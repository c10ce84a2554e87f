package dev.puzzleq.solvers.saper;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What the referee makes of a player's lines so far.
 *
 * @param answers one for each reveal: 0, 1, or -1 for an illegal reveal
 * @param bomb once the game is over, a cell that agrees with every answer and with the verdict
 */
public record Ruling(List<Integer> answers, Verdict verdict, Optional<Cell> bomb) {
  public Ruling {
    answers = List.copyOf(answers);
  }

  public enum Verdict {
    PLAYING,
    ACCEPTED,
    WRONG_MARK,
    ILLEGAL_REVEAL,
    BAD_LINE;

    /** The verdict as replies and reports spell it, such as {@code wrong mark}. */
    public String words() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }
}
