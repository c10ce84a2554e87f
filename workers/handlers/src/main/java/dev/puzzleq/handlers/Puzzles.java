package dev.puzzleq.handlers;

import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.handlers.diagonals.DiagonalsHandler;
import dev.puzzleq.handlers.dice.DiceHandler;
import dev.puzzleq.handlers.ninja.NinjaHandler;
import dev.puzzleq.handlers.saper.SaperHandler;
import dev.puzzleq.handlers.wallgrid.WallgridHandler;
import dev.puzzleq.runtime.job.Handler;
import java.util.List;

/** The one list of puzzles. */
public final class Puzzles {

  private static final List<Handler> ALL =
      List.of(
          new WallgridHandler(),
          new SaperHandler(),
          new DiagonalsHandler(),
          new DiceHandler(),
          new NinjaHandler());

  private Puzzles() {}

  public static List<Handler> all() {
    return ALL;
  }

  public static List<String> names() {
    return all().stream().map(Handler::name).toList();
  }

  /** Says that there is no such puzzle, and lists the puzzles that there are. */
  public static String unknown(String name) {
    return "there is no puzzle "
        + Printable.quote(name)
        + "; use one of "
        + String.join(", ", names());
  }
}
