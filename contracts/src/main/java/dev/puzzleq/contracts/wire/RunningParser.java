package dev.puzzleq.contracts.wire;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/**
 * One thread's parser for small values, which it reads as if they were one long stream. Making a
 * parser for each value costs about a tenth of a quick keyed puzzle's throughput.
 */
final class RunningParser extends InputStream {
  /** A parser keeps the field names that it meets, so it is replaced now and then. */
  private static final int VALUES_PER_PARSER = 256;

  private static final ThreadLocal<RunningParser> OF_THREAD =
      ThreadLocal.withInitial(RunningParser::new);
  private static final OutputStream NOWHERE = OutputStream.nullOutputStream();

  private @Nullable JsonParser parser;
  private byte @Nullable [] unread;
  private int values;

  private RunningParser() {}

  /**
   * Returns true if the value is small, and the reading accepted it and ended at its last byte. Any
   * other value needs a parser of its own, which also knows where in the value a fault is.
   */
  static boolean reads(byte[] value, Predicate<JsonParser> reading) {
    return value.length <= Parsers.SHARED_UP_TO_BYTES
        && value[0] == '{'
        && value[value.length - 1] == '}'
        && OF_THREAD.get().feed(value, reading);
  }

  private boolean feed(byte[] value, Predicate<JsonParser> reading) {
    unread = value;
    JsonParser running = parser;
    parser = null; // one that stops in mid-value is never used again
    try {
      running = running == null ? Parsers.of(this) : running;
      boolean whole = reading.test(running) && running.releaseBuffered(NOWHERE) == 0;
      parser = whole && ++values % VALUES_PER_PARSER != 0 ? running : null;
      return whole;
    } catch (JacksonException fault) {
      return false;
    }
  }

  @Override
  public int read(byte[] buffer, int offset, int room) {
    byte[] value = unread;
    if (value == null) {
      return -1;
    }
    unread = null;
    System.arraycopy(value, 0, buffer, offset, value.length);
    return value.length;
  }

  @Override
  public int read() {
    throw new UnsupportedOperationException("Jackson reads into a buffer that a small value fits");
  }
}
