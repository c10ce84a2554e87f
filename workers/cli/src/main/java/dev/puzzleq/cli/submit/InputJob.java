package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.Fields;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.handlers.Puzzles;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job of the input, taken apart into the record's topic, key, value and headers. */
@SuppressWarnings("ArrayRecordComponent") // jobs are never compared
record InputJob(String puzzle, byte @Nullable [] key, byte[] request, CallOptions options) {
  private static final List<String> PUZZLES = Puzzles.names();

  private static final int MOST_HEADERS = 1000;

  /** Throws {@code Rejection} or {@code InvalidField} for a job that cannot be sent. */
  static InputJob read(Piece piece) {
    if (piece.size() > Limits.VALUE_BYTES) {
      throw Rejection.tooLarge(piece.size(), Limits.VALUE_BYTES);
    }
    Value job = piece.json().root();
    String written = job.get("puzzle").asString();
    String puzzle = job.get("puzzle").asWord();
    if (!PUZZLES.contains(puzzle)) {
      throw new Rejection(ErrorCode.INVALID_REQUEST, "puzzle", Puzzles.unknown(written), 0, 0);
    }
    if (!job.has("headers")) {
      return new InputJob(puzzle, key(job), piece.text(), CallOptions.NONE);
    }
    // A retry must be the same request as the first try, although its deadline or trace differs.
    byte[] request = Fields.without(JobLines.ROUTING, piece.text());
    return new InputJob(puzzle, key(job), request, options(job.get("headers")));
  }

  private static byte @Nullable [] key(Value job) {
    String field = job.oneOf("key", "keyBase64");
    if (!job.has(field)) {
      return null;
    }
    Value value = job.get(field);
    byte[] key = field.equals("key") ? value.asString().getBytes(UTF_8) : decode(value);
    if (key.length > Limits.KEY_BYTES) {
      String message = field + " has over " + Limits.KEY_BYTES + " bytes; shorten it";
      throw new Rejection(ErrorCode.LIMIT_EXCEEDED, field, message, 0, 0);
    }
    return key;
  }

  private static byte[] decode(Value base64) {
    try {
      return Base64.getDecoder().decode(base64.asString());
    } catch (IllegalArgumentException e) {
      throw base64.expected("base64, with + and /");
    }
  }

  private static CallOptions options(Value headers) {
    List<String> names = headers.names();
    if (names.size() > MOST_HEADERS) {
      String message = "headers has over " + MOST_HEADERS + " fields; leave some out";
      throw new Rejection(ErrorCode.LIMIT_EXCEEDED, "headers", message, 0, 0);
    }
    CallOptions options = CallOptions.NONE;
    for (String name : names) {
      try {
        options =
            headers.has(name) ? options.withHeader(name, headers.get(name).asString()) : options;
      } catch (IllegalArgumentException e) {
        throw new Rejection(
            ErrorCode.INVALID_REQUEST, "headers." + name, String.valueOf(e.getMessage()), 0, 0);
      }
    }
    return options;
  }
}
