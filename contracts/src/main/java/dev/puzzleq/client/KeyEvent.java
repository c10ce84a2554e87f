package dev.puzzleq.client;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/**
 * An event of any keyed puzzle, or a grid's snapshot, as JSON. Followers share the array, so leave
 * it unchanged.
 *
 * @param previous the version that it leads from, or 0 if it does not depend on what was there
 */
@SuppressWarnings("ArrayRecordComponent") // events are never compared
public record KeyEvent(long previous, long version, byte[] json) {
  /** Reads no further than the version. Returns null for a record that no worker wrote. */
  static @Nullable KeyEvent read(byte[] json) {
    long previous = 0;
    try (JsonParser in = Reply.JSON.createParser(ObjectReadContext.empty(), json)) {
      in.nextToken();
      for (String name = in.nextName(); name != null; name = in.nextName()) {
        long number = in.nextLongValue(0);
        if (name.equals("version")) {
          return new KeyEvent(previous, number, json);
        }
        previous = name.equals("previous") ? number : previous;
      }
      return null;
    } catch (JacksonException notJson) {
      return null;
    }
  }
}
