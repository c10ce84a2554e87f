package dev.puzzleq.solvers.saper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.saper.Ruling.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Answers the moves of one game. Not thread-safe.
 *
 * <p>The referee keeps the candidates: the cells that could still hold the bomb. On a given board
 * there is only one. The {@linkplain #adversary adversary} starts with all eight, and each of its
 * answers rules some out.
 */
public final class Referee {
  /** A longer line is a bad line, whatever it holds. */
  public static final int MAX_LINE_BYTES = 1_000;

  private static final Comparator<Integer> HARDER_FOR_THE_PLAYER =
      Comparator.comparingInt(Strategy::revealsLeft).thenComparingInt(Integer::bitCount);

  private int candidates;
  private int revealed;
  private boolean lost;

  public Referee(Cell bomb) {
    if (!Board.contains(bomb.row(), bomb.column())) {
      throw Board.offBoard("bomb", bomb.row(), bomb.column());
    }
    candidates = cell(bomb.row(), bomb.column()) & Board.HIDING_PLACES;
    if (candidates == 0) {
      throw RuleViolation.invalid("bomb", "the bomb is never at (1,1); choose another cell");
    }
  }

  private Referee(int candidates) {
    this.candidates = candidates;
  }

  /**
   * A referee that puts the bomb wherever is worst for the player, so that luck never wins. A
   * reveal that could hit the bomb does, and a mark that could be wrong is. The same moves always
   * get the same answers.
   */
  public static Referee adversary() {
    return new Referee(Board.HIDING_PLACES);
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
    int cell = cell(row, column);
    boolean hitsBomb = (candidates & cell) != 0;
    lost = lost || cell == 0 || hitsBomb || (revealed & cell) != 0;
    if (lost) {
      candidates = hitsBomb ? cell : candidates;
      return -1;
    }
    revealed |= cell;
    int near = candidates & Board.neighbours(Board.index(row, column));
    int far = candidates & ~near;
    boolean touches = far == 0 || (near != 0 && HARDER_FOR_THE_PLAYER.compare(near, far) >= 0);
    candidates = touches ? near : far;
    return touches ? 1 : 0;
  }

  /** Whether marking this cell wins. */
  public boolean mark(int row, int column) {
    int others = candidates & ~cell(row, column);
    if (others != 0) {
      candidates = others;
      lost = true;
    }
    return !lost;
  }

  /**
   * Answers a player's lines from the start of a game. Blank lines are skipped.
   *
   * @throws RuleViolation if a line follows the end of the game
   */
  public Ruling rule(List<String> lines) {
    List<Integer> answers = new ArrayList<>();
    Verdict verdict = Verdict.PLAYING;
    for (int i = 0; i < lines.size(); i++) {
      if (skips(lines.get(i))) {
        continue;
      }
      if (verdict != Verdict.PLAYING) {
        throw RuleViolation.invalid(
            "moves[" + i + "]",
            "this move follows the end of the game (" + verdict.words() + "); leave it out");
      }
      verdict = answer(lines.get(i), answers);
    }
    Cell bomb = Board.cell(Integer.numberOfTrailingZeros(candidates));
    return new Ruling(
        answers, verdict, verdict == Verdict.PLAYING ? Optional.empty() : Optional.of(bomb));
  }

  /** Whether {@link #rule} passes over this line as blank. */
  public static boolean skips(String line) {
    return line.isBlank() && !isTooLong(line);
  }

  private Verdict answer(String line, List<Integer> answers) {
    Optional<Move> parsed = isTooLong(line) ? Optional.empty() : Move.parse(line);
    if (parsed.isEmpty()) {
      return Verdict.BAD_LINE;
    }
    Move move = parsed.get();
    if (move.mark()) {
      return mark(move.row(), move.column()) ? Verdict.ACCEPTED : Verdict.WRONG_MARK;
    }
    int answer = reveal(move.row(), move.column());
    answers.add(answer);
    return answer < 0 ? Verdict.ILLEGAL_REVEAL : Verdict.PLAYING;
  }

  private static boolean isTooLong(String line) {
    return line.getBytes(UTF_8).length > MAX_LINE_BYTES;
  }

  /** The set that holds just this cell, or the empty set if the cell is off the board. */
  private static int cell(int row, int column) {
    return Board.contains(row, column) ? 1 << Board.index(row, column) : 0;
  }
}
