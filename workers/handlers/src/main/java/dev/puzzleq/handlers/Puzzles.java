package dev.puzzleq.handlers;

import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.handlers.diagonals.DiagonalsHandler;
import dev.puzzleq.handlers.dice.DiceHandler;
import dev.puzzleq.handlers.ninja.NinjaHandler;
import dev.puzzleq.handlers.saper.SaperHandler;
import dev.puzzleq.handlers.wallgrid.WallgridHandler;
import dev.puzzleq.runtime.job.Handler;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The one list of puzzles. */
public final class Puzzles {
  private Puzzles() {}

  public static List<Handler> all() {
    return List.of(
        new WallgridHandler(),
        new SaperHandler(),
        new DiagonalsHandler(),
        new DiceHandler(),
        new NinjaHandler());
  }

  public static List<String> names() {
    return all().stream().map(Handler::puzzle).toList();
  }

  /** Says that there is no such puzzle, and which one may have been meant. */
  public static String unknown(String name) {
    String typed = name.toLowerCase(Locale.ROOT);
    String nearest =
        Collections.max(names(), Comparator.comparingLong(known -> likeness(typed, known)));
    String hint =
        likeness(typed, nearest) * 2 >= nearest.length()
            ? "did you mean " + nearest + "?"
            : "use one of " + String.join(", ", names());
    return "there is no puzzle " + Printable.quote(name) + "; " + hint;
  }

  /** How many pairs of neighbouring letters two words share, in either order, ends included. */
  private static long likeness(String typed, String known) {
    String a = " " + typed + " ";
    String b = " " + known + " ";
    return IntStream.range(1, b.length())
        .filter(
            i ->
                a.contains(b.substring(i - 1, i + 1))
                    || a.contains("" + b.charAt(i) + b.charAt(i - 1)))
        .count();
  }
}
