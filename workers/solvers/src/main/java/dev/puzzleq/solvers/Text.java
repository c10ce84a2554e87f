package dev.puzzleq.solvers;

import static dev.puzzleq.solvers.Cursor.CTRL_Z;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.solvers.internal.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.CodingErrorAction;
import java.util.List;

/**
 * A contest text, read once as a stream of tokens in constant memory. Every fault is a {@link
 * RuleViolation} with a line and a column; a failing stream is an {@code UncheckedIOException}.
 *
 * <p>The parameter {@code what} names the token in the message for a fault: "expected a row".
 */
public final class Text {
  private static final int BUFFER_SIZE = 1 << 13;
  private static final int NEXT_LINE = 0x85;

  private final Cursor cursor;
  private final boolean job;

  // One longer than a message shows, so that the message can tell when there was more.
  private final char[] token = new char[Shown.MAX_CHARACTERS + 1];
  private int length;
  private int line = 1;
  private int column = 1;

  private Text(Cursor cursor, boolean job) {
    this.cursor = cursor;
    this.job = job;
  }

  public static Text of(String text) {
    return new Text(cursorOver(text), false);
  }

  /**
   * Reads UTF-8, or UTF-16 with a byte-order mark. It waits for the first three bytes, so a live
   * exchange needs {@link #of(Reader)}. The caller closes the stream.
   */
  public static Text of(InputStream bytes) {
    try {
      return of(new InputStreamReader(TextFiles.utf8(bytes, CodingErrorAction.REPLACE), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits only until the token that is asked for has ended. The caller closes the reader. */
  public static Text of(Reader characters) {
    return new Text(new Cursor(characters, BUFFER_SIZE), false);
  }

  /** A text that arrived as one job. Unlike a file, it is refused if it asks for too much work. */
  public static Text job(String text) {
    return new Text(cursorOver(text), true);
  }

  private static Cursor cursorOver(String text) {
    return new Cursor(new StringReader(text), Math.min(text.length() + 1, BUFFER_SIZE));
  }

  Cursor cursor() {
    return cursor;
  }

  public static boolean isSpace(int c) {
    if (c < NEXT_LINE) {
      return c == ' ' || (c >= '\t' && c <= '\r');
    }
    return c == NEXT_LINE || Character.isSpaceChar(c);
  }

  /** Word processors turn a hyphen into a minus sign or an en dash. */
  public static boolean isMinus(int c) {
    return c == '-' || c == '−' || c == '–';
  }

  public static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  /** A decoder puts U+FFFD in place of bad bytes, and UTF-16 that is read as UTF-8 has NULs. */
  static boolean isBinary(int c) {
    return c == '\uFFFD' || c == 0;
  }

  public boolean isJob() {
    return job;
  }

  /** The line of the token last found, or of the text's end if there was none. */
  public int line() {
    return line;
  }

  /** The column at which that token starts. */
  public int column() {
    return column;
  }

  /** Moves to the next token, if there is one. */
  public boolean hasNext() {
    skipSpace();
    line = cursor.line();
    column = cursor.column();
    length = 0;
    while (cursor.peek() == CTRL_Z) {
      cursor.advance();
      skipSpace();
      if (!endsToken(cursor.peek())) {
        throw fault("the text goes on after a Ctrl-Z, which marks its end; remove the Ctrl-Z");
      }
    }
    return cursor.peek() != Cursor.END;
  }

  /** A whole number of any length. A number beyond 64 bits becomes the nearest long. */
  public long nextLong(String what) {
    expectToken(what);
    boolean negative = isMinus(cursor.peek());
    if (negative) {
      take(cursor.peek());
    }
    long value = 0;
    int c = cursor.peek();
    boolean hasDigits = isDigit(c);
    for (; isDigit(c); c = cursor.peek()) {
      value = value < Long.MAX_VALUE / 10 ? value * 10 + (c - '0') : Long.MAX_VALUE;
      take(c);
    }
    if (!hasDigits || !endsToken(c)) {
      throw unexpected(what + ", a whole number in plain digits");
    }
    if (negative) {
      return value == Long.MAX_VALUE ? Long.MIN_VALUE : -value;
    }
    return value;
  }

  /** A whole number of any length. A number beyond 32 bits becomes the nearest int. */
  public int nextInt(String what) {
    return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, nextLong(what)));
  }

  /** One of the words, in either case, as its index. */
  public int nextWord(String what, List<String> words) {
    expectToken(what);
    String word = finishToken();
    for (int i = 0; i < words.size(); i++) {
      if (words.get(i).equalsIgnoreCase(word)) {
        return i;
      }
    }
    throw unexpected(what);
  }

  /**
   * Everything from the next token to {@code last} inclusive, or else to the line's final token. A
   * phrase over {@code maxLength} is cut one character beyond it, and the rest is left unread.
   */
  public String nextPhrase(String what, char last, int maxLength) {
    expectToken(what);
    StringBuilder phrase = new StringBuilder();
    int trimmedLength = 0;
    for (int c = cursor.peek(); !endsLine(c); c = cursor.peek()) {
      stepOver(c);
      if (phrase.length() <= maxLength) {
        phrase.append((char) c);
      }
      if (!isSpace(c)) {
        trimmedLength = phrase.length();
      }
      if (c == last || trimmedLength > maxLength) {
        break;
      }
    }
    return phrase.substring(0, trimmedLength);
  }

  /** Reads a count, then has {@code readOne} read that many items, which must end the text. */
  public void forEachCounted(String items, Runnable readOne) {
    String what = "the number of " + items;
    long count = nextLong(what);
    if (count < 0) {
      throw fault(what + " is " + Shown.number(count) + "; it must be 0 or more");
    }
    String stated = what + " is " + Shown.number(count);
    for (long read = 0; read < count; read++) {
      if (!hasNext()) {
        throw fault(stated + ", but the text ends after " + read + "; correct it or add the rest");
      }
      readOne.run();
    }
    if (hasNext()) {
      String extra = Shown.text(finishToken());
      throw fault(stated + ", but " + extra + " follows them; correct it or remove the rest");
    }
  }

  /** Runs a solver's own check, and blames any violation on the token last read. */
  public void check(Runnable rule) {
    try {
      rule.run();
    } catch (RuleViolation violation) {
      throw violation.at(line, column);
    }
  }

  private void skipSpace() {
    for (int c = cursor.peek(); isSpace(c); c = cursor.peek()) {
      if (endsLine(c)) {
        cursor.advanceLine();
      } else {
        cursor.advance();
      }
    }
  }

  private void expectToken(String what) {
    if (!hasNext()) {
      throw fault("expected " + what + ", but the text ends here");
    }
  }

  private void take(int c) {
    if (length < token.length) {
      token[length++] = (char) c;
    }
    stepOver(c);
  }

  private void stepOver(int c) {
    if (isBinary(c)) {
      String message = "the bytes here are not valid text; save the file as UTF-8";
      throw RuleViolation.invalid(RuleViolation.TEXT_PATH, message)
          .at(cursor.line(), cursor.column());
    }
    cursor.advance();
  }

  private String finishToken() {
    while (length < token.length && !endsToken(cursor.peek())) {
      take(cursor.peek());
    }
    return new String(token, 0, length);
  }

  private RuleViolation unexpected(String what) {
    return fault("expected " + what + ", but found " + Shown.text(finishToken()));
  }

  private RuleViolation fault(String message) {
    return RuleViolation.invalid(RuleViolation.TEXT_PATH, message).at(line, column);
  }

  private static boolean endsToken(int c) {
    return isSpace(c) || c == Cursor.END || c == CTRL_Z;
  }

  private static boolean endsLine(int c) {
    return c == '\n' || c == '\r' || c == Cursor.END || c == CTRL_Z;
  }
}
