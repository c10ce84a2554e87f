package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;

/**
 * The HTTP headers that become record headers. Jetty reads headers as ISO 8859-1, so writing them
 * in that encoding gives back the caller's bytes.
 */
final class JobHeaders {
  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
  private static final List<String> TRACE =
      List.of(HeaderNames.TRACE_PARENT, HeaderNames.TRACE_STATE, HeaderNames.BAGGAGE);

  /** A string as in RFC 8941, where a backslash escapes a quote or another backslash. */
  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]|\\\\[\"\\\\])*+\"");

  private JobHeaders() {}

  static Map<String, byte[]> from(HttpFields http) {
    var headers = new HashMap<String, byte[]>();
    for (String name : TRACE) {
      if (http.contains(name)) {
        headers.put(name, String.join(",", http.getValuesList(name)).getBytes(ISO_8859_1));
      }
    }
    List<String> keys =
        http.getValuesList(IDEMPOTENCY_KEY).stream().map(JobHeaders::unquote).distinct().toList();
    if (keys.size() > 1) {
      throw invalid("is given twice, with different values");
    }
    for (String key : keys) {
      if (key.isEmpty() || key.length() > Limits.IDEMPOTENCY_KEY_BYTES) {
        throw invalid(
            "has " + key.length() + " bytes; it must have 1 to " + Limits.IDEMPOTENCY_KEY_BYTES);
      }
      headers.put(HeaderNames.IDEMPOTENCY_KEY, key.getBytes(ISO_8859_1));
    }
    return headers;
  }

  private static String unquote(String value) {
    if (!value.startsWith("\"")) {
      return value;
    }
    if (!QUOTED.matcher(value).matches()) {
      throw invalid("starts with a double quote, but is not one quoted string");
    }
    return value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1");
  }

  private static Refusal invalid(String fault) {
    return Refusal.of(ErrorCode.INVALID_REQUEST, "the header " + IDEMPOTENCY_KEY + " " + fault);
  }
}
