package dev.puzzleq.contracts.internal;

import java.util.HexFormat;

/** Keeps users' text from acting on a terminal or forging a log line. */
public final class Printable {
  private static final int QUOTED_CHARACTERS = 60;

  private Printable() {}

  /**
   * Escapes what would not print as itself, in JSON's notation, so that JSON stays the same JSON.
   */
  public static String of(String text) {
    if (text.codePoints().allMatch(Printable::prints)) {
      return text;
    }
    var out = new StringBuilder();
    for (int codePoint : text.codePoints().toArray()) {
      for (char unit : Character.toChars(codePoint)) {
        out.append(
            prints(codePoint) ? String.valueOf(unit) : "\\u" + HexFormat.of().toHexDigits(unit));
      }
    }
    return out.toString();
  }

  /** The start of the text, printable and in quotes. */
  public static String quote(String text) {
    return "'" + of(cut(text, QUOTED_CHARACTERS)) + "'";
  }

  /** At most so many characters, and never half a surrogate pair. */
  public static String cut(String text, int characters) {
    if (text.length() <= characters) {
      return text;
    }
    int end = characters - "...".length();
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
  }

  private static boolean prints(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }
}
