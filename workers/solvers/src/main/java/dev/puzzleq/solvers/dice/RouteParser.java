package dev.puzzleq.solvers.dice;

import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Shown;
import dev.puzzleq.solvers.Text;
import java.util.ArrayList;
import java.util.List;

/** Turns one route's symbols into legs. */
final class RouteParser {
  static final int MAX_LENGTH = 100_000;

  private static final long MAX_COUNT = 999_999_999;
  private static final int END = -1;

  /** Adds a place to a fault at this index of the route: a position, or a line and column. */
  interface Locator {
    RuleViolation locate(RuleViolation fault, int index);
  }

  private final String text;
  private final Locator locator;
  private int index;

  RouteParser(String text, Locator locator) {
    this.text = text;
    this.locator = locator;
  }

  List<Leg> legs() {
    if (text.length() > MAX_LENGTH) {
      throw aboveLimit(MAX_LENGTH, "the route passes " + MAX_LENGTH + " characters; shorten it");
    }
    List<Leg> legs = new ArrayList<>();
    int direction = 1;
    for (skipSpace(); peek() != END && peek() != '.'; skipSpace()) {
      if (peek() == '+' || Text.isMinus(peek())) {
        direction = peek() == '+' ? 1 : -1;
      } else {
        long rolls = direction * (Text.isDigit(peek()) ? count() : 1);
        if (!isRoll(peek())) {
          throw invalid(index, found() + " is not a symbol; use X, Y, digits, +, - and a dot");
        }
        if (rolls != 0) {
          legs.add(peek() == 'X' || peek() == 'x' ? new Leg(rolls, 0) : new Leg(0, rolls));
        }
      }
      index++;
    }
    if (++index < text.length()) {
      throw invalid(index, found() + " follows the dot that ends the route; remove it");
    }
    return legs;
  }

  /** Reads a count and stops at the roll that it repeats. */
  private long count() {
    int start = index;
    long count = 0;
    for (; Text.isDigit(peek()); index++) {
      count = count * 10 + (peek() - '0');
      if (count > MAX_COUNT) {
        throw aboveLimit(start, "the count is too large; split it into counts below 10^9");
      }
    }
    int end = index;
    skipSpace();
    if (Text.isDigit(peek())) {
      throw invalid(end, "there is a space inside a number; remove it");
    }
    if (!isRoll(peek())) {
      throw invalid(index, "a number is followed by " + found() + "; put X or Y after it");
    }
    return count;
  }

  private static boolean isRoll(int c) {
    return c == 'X' || c == 'x' || c == 'Y' || c == 'y';
  }

  private int peek() {
    return index < text.length() ? text.charAt(index) : END;
  }

  private void skipSpace() {
    while (Text.isSpace(peek())) {
      index++;
    }
  }

  private String found() {
    return peek() == END ? "nothing" : Shown.text(Character.toString(text.codePointAt(index)));
  }

  private RuleViolation invalid(int at, String message) {
    return locator.locate(RuleViolation.invalid("route", message), at);
  }

  private RuleViolation aboveLimit(int at, String message) {
    return locator.locate(RuleViolation.aboveLimit("route", message), at);
  }
}
