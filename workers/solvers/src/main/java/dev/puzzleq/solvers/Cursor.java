package dev.puzzleq.solvers;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import org.apache.commons.io.ByteOrderMark;

/** Steps through characters, past a byte-order mark, and knows the next one's line and column. */
final class Cursor {
  static final int END = -1;

  /** DOS programs end a text with this character. */
  static final int CTRL_Z = 0x1A;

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

  /** Steps over the CR or LF just peeked at. A CRLF counts as one line end. */
  void advanceLine() {
    boolean isReturn = buffer[index] == '\r';
    if (isReturn || offset() != offsetAfterReturn) {
      line++;
    }
    index++;
    lineOffset = offset();
    offsetAfterReturn = isReturn ? lineOffset : -1;
  }

  /**
   * Steps over the text if exactly that and a line end come next. It looks only at what is already
   * buffered, so false does not prove a difference.
   */
  boolean skipIfRestOfLine(String text) {
    int end = index + text.length();
    if (end >= limit || (buffer[end] != '\n' && buffer[end] != '\r')) {
      return false;
    }
    for (int i = 0; i < text.length(); i++) {
      if (buffer[index + i] != text.charAt(i)) {
        return false;
      }
    }
    index = end;
    return true;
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
    if (bufferOffset == 0 && limit > 0 && buffer[0] == ByteOrderMark.UTF_BOM) {
      index = 1;
      lineOffset = 1;
    }
    return peek();
  }

  private int read() {
    try {
      return reader.read(buffer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
