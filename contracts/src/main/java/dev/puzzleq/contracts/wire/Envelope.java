package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The fields around the result or the error of every reply. */
public final class Envelope {
  private static final byte[] NOTHING = {};
  private static final byte[] ID = "\"id\":".getBytes(UTF_8);
  private static final String VERSION = "\"version\":";
  private static final byte[] CHANGED = ",\"changed\":true,\"result\":".getBytes(UTF_8);
  private static final byte[] UNCHANGED = ",\"changed\":false,\"result\":".getBytes(UTF_8);
  private static final byte[] RESULT = "\"result\":".getBytes(UTF_8);

  /** For each puzzle, the part of a good reply that never varies: from the id to the version. */
  private static final Map<String, byte[]> MIDDLES = new ConcurrentHashMap<>();

  private Envelope() {}

  /** Around a result that is JSON already. A version of 0 is for a job that has no state. */
  public static byte[] ok(
      @Nullable Id id, String puzzle, long version, boolean changed, byte[] result) {
    byte[] middle = MIDDLES.computeIfAbsent(puzzle, Envelope::middle);
    byte[] idJson = id == null ? NOTHING : json(id);
    byte[] number = version == 0 ? NOTHING : Long.toString(version).getBytes(UTF_8);
    byte[] first = id == null ? NOTHING : ID;
    byte[] last = version == 0 ? RESULT : changed ? CHANGED : UNCHANGED;
    int from = id == null ? 1 : 0; // leaves out the comma
    int to = middle.length - (version == 0 ? VERSION.length() : 0);
    var reply =
        new byte
            [first.length
                + idJson.length
                + to
                - from
                + number.length
                + last.length
                + result.length
                + 2];
    reply[0] = '{';
    int at = put(idJson, reply, put(first, reply, 1));
    System.arraycopy(middle, from, reply, at, to - from);
    at = put(result, reply, put(last, reply, put(number, reply, at + to - from)));
    reply[at] = '}';
    return reply;
  }

  private static int put(byte[] part, byte[] reply, int at) {
    System.arraycopy(part, 0, reply, at, part.length);
    return at + part.length;
  }

  private static byte[] middle(String puzzle) {
    return (",\"puzzle\":\"" + puzzle + "\",\"status\":\"ok\"," + VERSION).getBytes(UTF_8);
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
