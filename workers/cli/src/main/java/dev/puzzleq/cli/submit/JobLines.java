package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.wire.Fields;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes lines of input for {@code submit}: jobs, and the two marks around an export's jobs. */
public final class JobLines {
  static final int FORMAT = 3;

  /** What {@code submit} reads. A request that came through it still has these fields. */
  static final Set<String> ROUTING = Set.of("puzzle", "key", "keyBase64", "headers");

  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private JobLines() {}

  public static String firstOfExport(String puzzle) {
    return text(out -> out.put("export", puzzle).put("format", FORMAT));
  }

  public static String lastOfExport(long jobs) {
    return text(out -> out.put("exportedJobs", jobs));
  }

  /** The request must be one JSON object. */
  public static String job(
      String puzzle, byte @Nullable [] key, Map<String, String> headers, byte[] request) {
    Message routing =
        out -> {
          putKey(out.put("puzzle", puzzle), key);
          if (!headers.isEmpty()) {
            out.put("headers", fields -> headers.forEach(fields::put));
          }
        };
    return with(ascii(text(routing)), Fields.without(ROUTING, request));
  }

  private static void putKey(JsonOut out, byte @Nullable [] key) {
    if (key != null && Arrays.equals(new String(key, UTF_8).getBytes(UTF_8), key)) {
      out.put("key", new String(key, UTF_8));
    } else if (key != null) {
      out.put("keyBase64", Base64.getEncoder().encodeToString(key));
    }
  }

  /** The compact object, with the other's fields before its own. */
  static String with(String head, byte[] object) {
    String comma = head.length() > "{}".length() && object.length > "{}".length() ? "," : "";
    return head.substring(0, head.length() - 1) + comma + new String(object, UTF_8).substring(1);
  }

  /** PowerShell's {@code >} reads output in the console's code page, which only ASCII survives. */
  public static String ascii(String json) {
    var out = new StringBuilder(json.length());
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      out.append(c < 0x80 ? String.valueOf(c) : "\\u" + HEX.toHexDigits(c));
    }
    return out.toString();
  }

  static String text(Message message) {
    return new String(JsonOut.bytes(message), UTF_8);
  }
}
