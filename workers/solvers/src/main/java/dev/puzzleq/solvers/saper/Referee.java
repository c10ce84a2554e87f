package dev.puzzleq.solvers.saper;

import dev.puzzleq.solvers.RuleViolation;
import java.util.List;
import java.util.stream.IntStream;

/** Knows where the bomb is and answers the moves of one game. Not thread-safe. */
public final class Referee {
  private final int bomb;
  private int revealed;
  private boolean lost;

  public Referee(Cell bomb) {
    if (!Board.contains(bomb.row(), bomb.column())) {
      throw Board.offBoard("bomb", bomb.row(), bomb.column());
    }
    this.bomb = Board.index(bomb.row(), bomb.column());
    if (!Board.has(Board.HIDING_PLACES, this.bomb)) {
      throw RuleViolation.invalid("bomb", "the bomb is never at (1,1); choose another cell");
    }
  }

  /** The eight places for the bomb, row by row. */
  public static List<Cell> boards() {
    return IntStream.range(1, Board.CELLS).mapToObj(Board::cell).toList();
  }

  /**
   * Answers 1 if the bomb touches the cell and 0 if not. A cell that is off the board, was revealed
   * before or holds the bomb gets -1 and loses the game for good.
   */
  public int reveal(int row, int column) {
    int cell = Board.index(row, column);
    lost = lost || !Board.contains(row, column) || cell == bomb || Board.has(revealed, cell);
    if (lost) {
      return -1;
    }
    revealed |= 1 << cell;
    return Board.has(Board.neighbours(cell), bomb) ? 1 : 0;
  }

  /** Whether marking this cell wins. */
  public boolean mark(int row, int column) {
    lost = lost || !Board.contains(row, column) || Board.index(row, column) != bomb;
    return !lost;
  }
}
