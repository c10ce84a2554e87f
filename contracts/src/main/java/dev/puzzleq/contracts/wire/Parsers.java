package dev.puzzleq.contracts.wire;

import java.io.InputStream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** Jackson's parsers, set up for records' values. */
final class Parsers {
  /**
   * A factory remembers thousands of the field names that it has met, however long. A value longer
   * than this gets a factory of its own, so that callers cannot fill the heap with names.
   */
  static final int SHARED_UP_TO_BYTES = 512;

  private static final JsonFactory SHARED = newFactory();

  private Parsers() {}

  /** A parser of the first so many bytes, which skips a byte-order mark. The caller closes it. */
  static JsonParser of(byte[] bytes, int length) {
    JsonFactory factory = length <= SHARED_UP_TO_BYTES ? SHARED : newFactory();
    return factory.createParser(ObjectReadContext.empty(), bytes, 0, length);
  }

  /** A parser of a stream of small values. */
  static JsonParser of(InputStream values) {
    return SHARED.createParser(ObjectReadContext.empty(), values);
  }

  /** The record's size bounds all lengths; Jackson's own caps would call big numbers bad syntax. */
  private static JsonFactory newFactory() {
    return JsonFactory.builder()
        .recyclerPool(JsonRecyclerPools.threadLocalPool())
        .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        .streamReadConstraints(
            StreamReadConstraints.builder()
                .maxNumberLength(Integer.MAX_VALUE)
                .maxNameLength(Integer.MAX_VALUE)
                .build())
        .build();
  }
}
