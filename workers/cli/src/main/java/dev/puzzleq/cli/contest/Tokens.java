package dev.puzzleq.cli.contest;

import dev.puzzleq.solvers.Text;
import java.util.Optional;

/** Splits a text of any shape at its white space. */
final class Tokens {
  /** Far longer than any right answer; the rest of such a token is left unread. */
  private static final int MAX_LENGTH = 1_000;

  record Token(String text, int line, int column) {
    /** Whether this is that token, but for letter case, leading zeros and the kind of minus. */
    boolean means(String tidy) {
      var plain = new StringBuilder();
      boolean inNumber = false;
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        boolean digitFollows = i + 1 < text.length() && Text.isDigit(text.charAt(i + 1));
        if (c != '0' || inNumber || !digitFollows) {
          plain.append(Text.isMinus(c) ? '-' : c);
          inNumber = Text.isDigit(c);
        }
      }
      return tidy.equalsIgnoreCase(plain.toString());
    }
  }

  private final Text in;

  Tokens(Text in) {
    this.in = in;
  }

  /** {@link Text} reads only tokens that it expects, so these are joined from single characters. */
  Optional<Token> next() {
    if (!in.hasNext()) {
      return Optional.empty();
    }
    int line = in.line();
    int column = in.column();
    var token = new StringBuilder();
    do {
      token.append(in.nextPhrase("a character", ' ', 0));
    } while (token.length() < MAX_LENGTH
        && in.hasNext()
        && in.line() == line
        && in.column() == column + token.length());
    return Optional.of(new Token(token.toString(), line, column));
  }
}
