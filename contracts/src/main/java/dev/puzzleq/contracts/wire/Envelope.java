package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The fields around the result or the error of every reply. */
public final class Envelope {
  private static final byte[] OPEN = {'{'};
  private static final byte[] OPEN_WITH_ID = "{\"id\":".getBytes(UTF_8);

  /** For each puzzle, the part of a good reply that never varies: from the id to the result. */
  private static final Map<String, byte[]> MIDDLES = new ConcurrentHashMap<>();

  private Envelope() {}

  public static byte[] ok(@Nullable Id id, String puzzle, Message result) {
    return ok(id, puzzle, JsonOut.bytes(result));
  }

  /** Around a result that is JSON already. */
  public static byte[] ok(@Nullable Id id, String puzzle, byte[] result) {
    byte[] middle = MIDDLES.computeIfAbsent(puzzle, Envelope::middle);
    byte[] start = id == null ? OPEN : OPEN_WITH_ID;
    byte[] idJson = id == null ? new byte[0] : json(id);
    int comma = id == null ? 1 : 0;
    return ByteBuffer.allocate(
            start.length + idJson.length + middle.length - comma + result.length + 1)
        .put(start)
        .put(idJson)
        .put(middle, comma, middle.length - comma)
        .put(result)
        .put((byte) '}')
        .array();
  }

  private static byte[] middle(String puzzle) {
    return (",\"puzzle\":\"" + puzzle + "\",\"status\":\"ok\",\"result\":").getBytes(UTF_8);
  }

  private static byte[] json(Id id) {
    return id.isNumber() ? id.text().getBytes(UTF_8) : JsonOut.bytes(id.text(), JsonOut::add);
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
