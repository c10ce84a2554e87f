package dev.puzzleq.solvers.saper;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Text;
import java.util.List;
import java.util.Optional;

/** A player's turn: marking a cell as the bomb, or else revealing it. */
public record Move(boolean mark, int row, int column) {
  private static final String REVEAL = "odkryj";
  private static final String MARK = "bomba";

  /** Empty unless the line is exactly one move. The cell may be off the board. */
  public static Optional<Move> parse(String line) {
    Text in = Text.of(line);
    try {
      boolean mark = in.nextWord("a move", List.of(MARK, REVEAL)) == 0;
      Move move = new Move(mark, in.nextInt("a row"), in.nextInt("a column"));
      return in.hasNext() ? Optional.empty() : Optional.of(move);
    } catch (RuleViolation notAMove) {
      return Optional.empty();
    }
  }

  /** The move as the referee reads it, without a newline. */
  public String line() {
    return (mark ? MARK : REVEAL) + " " + row + " " + column;
  }
}
