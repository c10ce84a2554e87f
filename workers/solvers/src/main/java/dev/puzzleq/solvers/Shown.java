package dev.puzzleq.solvers;

/** How a user's value appears in a message: short, truthful and safe to print on a terminal. */
public final class Shown {
  static final int MAX_CHARACTERS = 20;

  private Shown() {}

  /** The extremes of int and long stand for every number beyond them, so they are not printed. */
  public static String number(long value) {
    if (value == Integer.MAX_VALUE || value == Long.MAX_VALUE) {
      return "too large";
    }
    if (value == Integer.MIN_VALUE || value == Long.MIN_VALUE) {
      return "too small";
    }
    return Long.toString(value);
  }

  /** The start of the text in quotes, with anything invisible escaped. */
  public static String text(String text) {
    return quoted(text, '"');
  }

  static String quoted(String text, char quote) {
    StringBuilder quoted = new StringBuilder().append(quote);
    int index = 0;
    while (index < Math.min(text.length(), MAX_CHARACTERS)) {
      int codePoint = text.codePointAt(index);
      for (char unit : Character.toChars(codePoint)) {
        quoted.append(isVisible(codePoint) ? unit : String.format("\\u%04X", (int) unit));
        index++;
      }
    }
    return quoted.append(index < text.length() ? "..." : "").append(quote).toString();
  }

  private static boolean isVisible(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL, Character.FORMAT, Character.SURROGATE -> false;
      case Character.PRIVATE_USE, Character.UNASSIGNED -> false;
      default -> codePoint == ' ' || !Character.isSpaceChar(codePoint);
    };
  }
}
