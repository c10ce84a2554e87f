package dev.puzzleq.api;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a handler to answer its job with an error, and change nothing. The caller sees the
 * first 500 characters of the message. It has no stack trace, because bad input is routine.
 */
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final String code;
  private final @Nullable String field;

  private Rejection(String code, @Nullable String field, String message) {
    super(message, null, false, false);
    this.code = code;
    this.field = field;
  }

  /**
   * {@code INVALID_REQUEST}, with one field to blame.
   *
   * @param field its path, such as {@code players[2].name}
   * @param fault completes a sentence that starts with the path, such as "must not be empty"
   */
  public static Rejection invalid(String field, String fault) {
    return new Rejection("INVALID_REQUEST", field, field + " " + fault);
  }

  /** {@code INVALID_REQUEST}, where no one field is to blame. */
  public static Rejection invalid(String message) {
    return new Rejection("INVALID_REQUEST", null, message);
  }

  /** {@code NOT_FOUND}: what the request names does not exist. */
  public static Rejection notFound(String message) {
    return new Rejection("NOT_FOUND", null, message);
  }

  /** {@code ALREADY_EXISTS}: what the request would create is there already. */
  public static Rejection alreadyExists(String message) {
    return new Rejection("ALREADY_EXISTS", null, message);
  }

  /** {@code LIMIT_EXCEEDED}: the request asks for too much. */
  public static Rejection limitExceeded(String message) {
    return new Rejection("LIMIT_EXCEEDED", null, message);
  }

  /** The reply's {@code error.code}. */
  public String code() {
    return code;
  }

  /** The reply's {@code error.field}. */
  public Optional<String> field() {
    return Optional.ofNullable(field);
  }
}
