package dev.puzzleq.solvers.dice;

import dev.puzzleq.solvers.RuleViolation;
import java.util.Collections;
import java.util.List;

/** A checked route for a die that starts at (0,0) with 1 on top. */
public final class Route {
  private final String text;
  private final List<Leg> legs;

  Route(String text, RouteParser.Locator locator) {
    this.text = text;
    this.legs = Collections.unmodifiableList(new RouteParser(text, locator).legs());
  }

  /** Parses a route such as {@code 5X-YYX+Y.}; the dot is optional, but nothing may follow it. */
  public static Route parse(String text) {
    return new Route(text, Route::withPosition);
  }

  public Landing roll() {
    long x = 0;
    long y = 0;
    Die die = Die.START;
    for (Leg leg : legs) {
      x += leg.dx();
      y += leg.dy();
      die = die.after(leg);
    }
    return new Landing(x, y, die.top());
  }

  /** One leg for each {@code X} or {@code Y} whose count is not 0. */
  public List<Leg> legs() {
    return legs;
  }

  /** The route as it was written, which {@link #parse} accepts. */
  public String text() {
    return text;
  }

  private static RuleViolation withPosition(RuleViolation fault, int index) {
    String message = "at position " + (index + 1) + ", " + fault.getMessage();
    return fault.overLimit()
        ? RuleViolation.aboveLimit(fault.path(), message)
        : RuleViolation.invalid(fault.path(), message);
  }
}
