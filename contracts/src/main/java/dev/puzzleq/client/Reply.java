package dev.puzzleq.client;

import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * A worker's answer to one call.
 *
 * @param value the result, or the whole reply for a call that was made with raw JSON
 * @param replayed whether an earlier job with the same idempotency key had done the work, so that
 *     this job changed nothing and got that job's reply
 * @param version the grid's version after the command. It is 0 for an error, for a job that names
 *     no grid, and for a replay of a change that release 0.2 made
 * @param changed whether the command changed the grid; for a replay, whether the first one did
 */
public record Reply<T>(T value, boolean replayed, long version, boolean changed) {
  static final JsonFactory JSON = new JsonFactory();

  /** A reply that has no version. */
  public Reply(T value, boolean replayed) {
    this(value, replayed, 0, false);
  }

  /** Reads no further than the start of the result, which comes last and can be large. */
  static Reply<byte[]> ofJson(byte[] json, boolean replayed) {
    long version = 0;
    boolean changed = false;
    try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), json)) {
      in.nextToken();
      for (String name = in.nextName(); name != null; name = in.nextName()) {
        JsonToken value = in.nextToken();
        if (value.isStructStart()) {
          break;
        } else if (name.equals("version")) {
          version = in.getLongValue();
        } else if (name.equals("changed")) {
          changed = value == JsonToken.VALUE_TRUE;
        }
      }
    } catch (JacksonException notFromAWorker) {
      // It fails the one call that reads it, and not the thread that serves all calls.
      return new Reply<>(json, replayed);
    }
    return new Reply<>(json, replayed, version, changed);
  }

  <U> Reply<U> withValue(U other) {
    return new Reply<>(other, replayed, version, changed);
  }
}
