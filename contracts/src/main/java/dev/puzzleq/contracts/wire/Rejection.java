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

  public Rejection(ErrorCode code, String message) {
    this(code, null, message, 0, 0);
  }

  public Rejection(ErrorCode code, @Nullable String field, String message, int line, int column) {
    super(Printable.cut(message, Limits.MESSAGE_CHARACTERS), null, false, false);
    this.code = code;
    this.field = field;
    this.line = line;
    this.column = column;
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
    return new JobError(code.name(), field, String.valueOf(getMessage()), line, column, source);
  }
}
