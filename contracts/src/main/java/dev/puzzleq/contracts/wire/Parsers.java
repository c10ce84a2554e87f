package dev.puzzleq.contracts.wire;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/**
 * Jackson's parsers. Making one costs more than reading a small request, so each thread keeps one
 * running, and feeds it small values as if they were one long stream.
 */
final class Parsers extends InputStream {
  /** Jackson keeps thousands of the field names it has met, so only short values share anything. */
  private static final int SMALL = 512;

  private static final int VALUES_PER_PARSER = 4096;
  private static final JsonFactory SHARED = newFactory();
  private static final ThreadLocal<Parsers> RUNNING = ThreadLocal.withInitial(Parsers::new);
  private static final OutputStream NOWHERE = OutputStream.nullOutputStream();

  private byte @Nullable [] unread;
  private @Nullable JsonParser parser;
  private int values;

  private Parsers() {}

  /** A parser of these bytes alone, which its caller closes. */
  static JsonParser fresh(byte[] bytes, int start, int end) {
    JsonFactory factory = bytes.length <= SMALL ? SHARED : newFactory();
    return factory.createParser(ObjectReadContext.empty(), bytes, start, end - start);
  }

  /**
   * Has the thread's running parser read a small value. Returns false, having set that parser
   * aside, unless the reading went well and ended at the value's last byte.
   */
  static boolean tryRunning(byte[] value, Predicate<JsonParser> reading) {
    return value.length <= SMALL
        && value[value.length - 1] == '}'
        && RUNNING.get().feed(value, reading);
  }

  private boolean feed(byte[] value, Predicate<JsonParser> reading) {
    unread = value;
    JsonParser running =
        parser != null ? parser : SHARED.createParser(ObjectReadContext.empty(), this);
    parser = null;
    boolean whole = reading.test(running) && running.releaseBuffered(NOWHERE) == 0;
    if (whole && ++values % VALUES_PER_PARSER != 0) {
      parser = running;
    }
    return whole;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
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
    throw new UnsupportedOperationException("Jackson fills its buffer, which any small value fits");
  }

  /** The record's size bounds all lengths; Jackson's own caps would call big numbers bad syntax. */
  private static JsonFactory newFactory() {
    return JsonFactory.builder()
        .recyclerPool(JsonRecyclerPools.threadLocalPool())
        .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
        .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNumberLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .build())
        .build();
  }
}
