package dev.puzzleq.solvers;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;

/** Steps through characters and knows the line and column of the next one. */
final class Cursor {
  static final int END = -1;

  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final Reader reader;
  private final char[] buffer;
  private int index;
  private int limit;
  private boolean ended;

  // Offsets are from the start of the text, so that a step need not touch the column.
  private long bufferOffset;
  private long lineOffset;
  private long offsetAfterReturn = -1;
  private long line = 1;

  Cursor(Reader reader, int bufferSize) {
    this.reader = reader;
    this.buffer = new char[bufferSize];
  }

  /** The next character or {@link #END}. Only this method reads, and so only it can block. */
  int peek() {
    return index < limit ? buffer[index] : refill();
  }

  /** Steps over the character just peeked at, which must not be a line end. */
  void advance() {
    index++;
  }

  /** Steps over the CR or LF just peeked at. The two of a CRLF end one line between them. */
  void advanceLine() {
    boolean isReturn = buffer[index] == '\r';
    if (isReturn || offset() != offsetAfterReturn) {
      line++;
    }
    index++;
    lineOffset = offset();
    offsetAfterReturn = isReturn ? lineOffset : -1;
  }

  int line() {
    return (int) Math.min(line, Integer.MAX_VALUE);
  }

  int column() {
    return (int) Math.min(offset() - lineOffset + 1, Integer.MAX_VALUE);
  }

  private long offset() {
    return bufferOffset + index;
  }

  private int refill() {
    if (ended) {
      return END;
    }
    int count = read();
    ended = count < 0;
    bufferOffset += limit;
    limit = Math.max(count, 0);
    index = 0;
    if (bufferOffset == 0 && limit > 0 && buffer[0] == BYTE_ORDER_MARK) {
      index = 1;
      lineOffset = 1;
    }
    return peek();
  }

  private int read() {
    try {
      return reader.read(buffer);
    } catch (CharacterCodingException e) {
      String message = "the bytes here are not valid text; save the file as UTF-8";
      throw RuleViolation.invalid(RuleViolation.TEXT_PATH, message).at(line(), column());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
