package dev.puzzleq.contracts.wire;

import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.internal.Id;
import dev.puzzleq.contracts.internal.JsonOut;
import dev.puzzleq.contracts.internal.Message;
import org.jspecify.annotations.Nullable;

/** The fields around the result or the error of every reply. */
public final class Envelope {
  private Envelope() {}

  public static byte[] ok(@Nullable Id id, String puzzle, Message result) {
    return JsonOut.bytes(
        out -> out.putId(id).put("puzzle", puzzle).put("status", "ok").put("result", result));
  }

  /** The puzzle is null only for a job that never got as far as naming one. */
  public static byte[] error(@Nullable Id id, @Nullable String puzzle, JobError error) {
    return JsonOut.bytes(
        out -> {
          out.putId(id);
          if (puzzle != null) {
            out.put("puzzle", puzzle);
          }
          out.put("status", "error").put("error", error);
        });
  }

  /** An object with only the id. It stands in for a request that is too large to forward. */
  public static byte[] stub(@Nullable Id id) {
    return JsonOut.bytes(out -> out.putId(id));
  }
}
