package dev.puzzleq.solvers;

import static dev.puzzleq.solvers.Cursor.CTRL_Z;
import static dev.puzzleq.solvers.Cursor.END;

/**
 * Splits an output of any shape into tokens, and holds the current one. A token is a bracket, a
 * comma, or a run of other characters with no white space in it.
 */
final class OutputTokens {
  /** Far longer than any right answer. A longer run is split into several tokens. */
  private static final int MAX_LENGTH = 1_000;

  private final Cursor cursor;
  private final char[] token = new char[MAX_LENGTH];
  private int length;
  private int line;
  private int column;
  private int previousLine;
  private int previousEnd;
  private boolean isStrayCtrlZ;

  OutputTokens(Cursor cursor) {
    this.cursor = cursor;
  }

  static boolean isPunctuation(int c) {
    return c == '(' || c == ')' || c == ',';
  }

  /** Moves to where the next token starts. If there is none, moves to the end and returns false. */
  boolean findNext() {
    previousLine = line;
    previousEnd = column + length;
    skipSpace();
    line = cursor.line();
    column = cursor.column();
    isStrayCtrlZ = cursor.peek() == CTRL_Z;
    while (cursor.peek() == CTRL_Z) {
      cursor.advance();
      skipSpace();
    }
    return cursor.peek() != END;
  }

  /** Reads the token that was found. */
  void read() {
    length = 0;
    if (isStrayCtrlZ) {
      token[length++] = CTRL_Z;
      return;
    }
    int c = cursor.peek();
    boolean standsAlone = isPunctuation(c);
    do {
      token[length++] = (char) c;
      cursor.advance();
      c = cursor.peek();
    } while (!standsAlone && length < MAX_LENGTH && !endsToken(c));
  }

  /** In place of {@link #read}: steps over the rest of the line if it is exactly this text. */
  boolean skipIfRestOfLine(String text) {
    length = text.length();
    return !isStrayCtrlZ && cursor.skipIfRestOfLine(text);
  }

  /** Compares the token with part of an answer, ignoring case, leading zeros and kind of minus. */
  boolean matches(String answer, int start, int end) {
    int mine = 0;
    int theirs = start;
    if (Text.isMinus(token[0]) && answer.charAt(start) == '-') {
      mine++;
      theirs++;
    }
    while (mine + 1 < length && token[mine] == '0' && Text.isDigit(token[mine + 1])) {
      mine++;
    }
    if (length - mine != end - theirs) {
      return false;
    }
    for (; mine < length; mine++, theirs++) {
      char expected = answer.charAt(theirs);
      if (token[mine] != expected && Character.toLowerCase(token[mine]) != expected) {
        return false;
      }
    }
    return true;
  }

  /** The token as a message shows it. */
  String shown() {
    String text = new String(token, 0, length);
    boolean isBinary = text.chars().anyMatch(Text::isBinary);
    return Shown.quoted(text, '\'') + (isBinary ? ", which is not text in UTF-8" : "");
  }

  boolean startsLine() {
    return line != previousLine;
  }

  boolean followsSpace() {
    return startsLine() || column != previousEnd;
  }

  /** A fault where the token starts, or at the end of the output if there was no token. */
  Grade.Fault faultHere(long answer, String message) {
    return new Grade.Fault(answer, line, column, message);
  }

  /** A fault just after the token before this one. */
  Grade.Fault faultAfterPrevious(long answer, String message) {
    return new Grade.Fault(answer, previousLine, previousEnd, message);
  }

  private void skipSpace() {
    for (int c = cursor.peek(); Text.isSpace(c); c = cursor.peek()) {
      if (c == '\n' || c == '\r') {
        cursor.advanceLine();
      } else {
        cursor.advance();
      }
    }
  }

  private static boolean endsToken(int c) {
    return Text.isSpace(c) || isPunctuation(c) || c == END || c == CTRL_Z;
  }
}
