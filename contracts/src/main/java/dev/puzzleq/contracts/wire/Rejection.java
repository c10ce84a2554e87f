package dev.puzzleq.contracts.wire;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.internal.Printable;
import org.jspecify.annotations.Nullable;

/** Ends a job with an error reply. It has no stack trace: bad input is routine. */
public final class Rejection extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;
  private final @Nullable String field;
  private final int line;
  private final int column;
  private final long version;

  public Rejection(ErrorCode code, String message) {
    this(code, null, message, 0, 0);
  }

  public Rejection(ErrorCode code, @Nullable String field, String message, int line, int column) {
    this(code, field, message, line, column, 0);
  }

  private Rejection(
      ErrorCode code, @Nullable String field, String message, int line, int column, long version) {
    super(Printable.cut(message, Limits.MESSAGE_CHARACTERS), null, false, false);
    this.code = code;
    this.field = field;
    this.line = line;
    this.column = column;
    this.version = version;
  }

  /** The same rejection again. The error's code must be a known one. */
  public static Rejection of(JobError error) {
    return new Rejection(
        ErrorCode.valueOf(error.code()),
        error.field(),
        error.message(),
        error.line(),
        error.column(),
        error.version());
  }

  public static Rejection versionConflict(long wanted, long present) {
    String message =
        "the version is %d and not %d, so nothing was changed; read again, and decide anew"
            .formatted(present, wanted);
    return new Rejection(ErrorCode.VERSION_CONFLICT, null, message, 0, 0, present);
  }

  public static Rejection of(InvalidField fault) {
    return new Rejection(
        ErrorCode.INVALID_REQUEST, fault.path(), String.valueOf(fault.getMessage()), 0, 0);
  }

  /** Rejects a request that is over the size limit, or too large for its topic. */
  public static Rejection tooLarge(long bytes, long limit) {
    return new Rejection(
        ErrorCode.LIMIT_EXCEEDED,
        "the request has "
            + bytes
            + " bytes and the limit is "
            + limit
            + "; split it into several jobs");
  }

  public ErrorCode code() {
    return code;
  }

  public JobError toError(JobError.@Nullable Source source) {
    return new JobError(
        code.name(), field, String.valueOf(getMessage()), line, column, source, version);
  }
}
