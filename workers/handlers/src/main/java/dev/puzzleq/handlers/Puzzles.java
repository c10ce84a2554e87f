package dev.puzzleq.handlers;

import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.handlers.diagonals.DiagonalsContest;
import dev.puzzleq.handlers.diagonals.DiagonalsHandler;
import dev.puzzleq.handlers.dice.DiceContest;
import dev.puzzleq.handlers.dice.DiceHandler;
import dev.puzzleq.handlers.ninja.NinjaContest;
import dev.puzzleq.handlers.ninja.NinjaHandler;
import dev.puzzleq.handlers.saper.SaperContest;
import dev.puzzleq.handlers.saper.SaperHandler;
import dev.puzzleq.handlers.text.Contest;
import dev.puzzleq.handlers.wallgrid.WallgridContest;
import dev.puzzleq.handlers.wallgrid.WallgridHandler;
import dev.puzzleq.runtime.job.Handler;
import java.util.List;

/** The one list of puzzles. Each has a handler for its jobs, and a contest for its texts. */
public final class Puzzles {
  private record Puzzle(Handler handler, Contest contest) {}

  private static final List<Puzzle> ALL =
      List.of(
          new Puzzle(new WallgridHandler(), new WallgridContest()),
          new Puzzle(new SaperHandler(), new SaperContest()),
          new Puzzle(new DiagonalsHandler(), new DiagonalsContest()),
          new Puzzle(new DiceHandler(), new DiceContest()),
          new Puzzle(new NinjaHandler(), new NinjaContest()));

  private Puzzles() {}

  public static List<Handler> all() {
    return ALL.stream().map(Puzzle::handler).toList();
  }

  public static List<String> names() {
    return all().stream().map(Handler::puzzle).toList();
  }

  public static Contest contest(String name) {
    return ALL.stream()
        .filter(puzzle -> puzzle.handler().puzzle().equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException(unknown(name)))
        .contest();
  }

  /** Says that there is no such puzzle, and lists the puzzles that there are. */
  public static String unknown(String name) {
    return "there is no puzzle "
        + Printable.quote(name)
        + "; use one of "
        + String.join(", ", names());
  }
}
