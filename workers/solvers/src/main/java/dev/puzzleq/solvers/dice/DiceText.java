package dev.puzzleq.solvers.dice;

import dev.puzzleq.solvers.Text;
import java.util.function.Consumer;

/** The contest text: a count, then that many routes, each ended by a dot or by its line. */
public final class DiceText {
  private DiceText() {}

  public static void solve(Text in, Consumer<String> lines) {
    read(
        in,
        route -> {
          Landing landing = route.roll();
          lines.accept(line(landing.x(), landing.y(), landing.dots()));
        });
  }

  public static void read(Text in, Consumer<Route> routes) {
    in.forEachCounted("routes", () -> routes.accept(nextRoute(in)));
  }

  public static String line(long x, long y, int dots) {
    return "position (" + x + "," + y + "), " + dots + " dots";
  }

  private static Route nextRoute(Text in) {
    String text = in.nextPhrase("a route", '.', RouteParser.MAX_LENGTH);
    return new Route(text, (fault, index) -> fault.at(in.line(), in.column() + index));
  }
}
