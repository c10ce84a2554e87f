package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;

/**
 * What a job's reply says, less what belongs to one copy of the job: its id and its source.
 *
 * @param json the {@code result} object, or the {@code error} object if the job failed
 */
@SuppressWarnings("ArrayRecordComponent") // outcomes are never compared
public record Outcome(byte[] json, boolean failed) {
  public static Outcome of(Message result) {
    return new Outcome(JsonOut.bytes(result), false);
  }

  public static Outcome of(Rejection rejection) {
    return new Outcome(JsonOut.bytes(rejection.toError(null)), true);
  }

  /** The error of an outcome that failed. */
  public Rejection rejection() {
    JobError error = JobError.read(JsonIn.readAsWritten(json).root());
    return new Rejection(
        ErrorCode.valueOf(error.code()),
        error.field(),
        error.message(),
        error.line(),
        error.column());
  }
}
