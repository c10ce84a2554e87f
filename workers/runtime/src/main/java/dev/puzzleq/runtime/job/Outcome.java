package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import org.jspecify.annotations.Nullable;

/**
 * What a job's reply says, less what belongs to one copy of the job: its id and its source.
 *
 * @param json the {@code result} object, or the {@code error} object if the job failed
 * @param version of the job's key, after the job; 0 if it failed or had no state
 */
@SuppressWarnings("ArrayRecordComponent") // outcomes are never compared
public record Outcome(byte[] json, boolean failed, long version, boolean changed) {
  public static Outcome of(Message result) {
    return new Outcome(JsonOut.bytes(result), false, 0, false);
  }

  public static Outcome of(Rejection rejection) {
    return new Outcome(JsonOut.bytes(rejection.toError(null)), true, 0, false);
  }

  /** The reply of an outcome that did not fail. */
  public byte[] reply(@Nullable Id id, String puzzle) {
    return Envelope.ok(id, puzzle, version, changed, json);
  }

  /** The error of an outcome that failed. */
  public Rejection rejection() {
    return Rejection.of(JobError.read(JsonIn.readAsWritten(json).root()));
  }
}
