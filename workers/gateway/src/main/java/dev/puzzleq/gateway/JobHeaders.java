package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.internal.Printable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;

/**
 * The HTTP headers that become record headers. Jetty reads headers as ISO 8859-1, so writing them
 * in that encoding gives back the caller's bytes.
 */
final class JobHeaders {
  private static final List<String> IDEMPOTENCY_KEY_NAMES =
      List.of("Idempotency-Key", "X-Idempotency-Key");

  /** Proxies drop a name with an underscore, so it would work until one stood in between. */
  private static final Pattern ANY_SPELLING =
      Pattern.compile("(?i)([^_]*+_.*|x-?|puzzleq-?)?idempotency[-_]?key");

  private static final List<String> TRACE =
      List.of(HeaderNames.TRACE_PARENT, HeaderNames.TRACE_STATE, HeaderNames.BAGGAGE);

  /** What a page at another origin may send. */
  static final Set<String> FROM_PAGES =
      Stream.of(
              IDEMPOTENCY_KEY_NAMES,
              TRACE,
              List.of("Authorization", "Content-Type", "Cache-Control", "Last-Event-ID"))
          .flatMap(List::stream)
          .collect(toUnmodifiableSet());

  /** A string as in RFC 8941, where a backslash escapes a quote or another backslash. */
  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]|\\\\[\"\\\\])*+\"");

  private JobHeaders() {}

  static Map<String, byte[]> from(HttpFields http) {
    http.forEach(JobHeaders::refuseIfMisspelt);
    var headers = new HashMap<String, byte[]>();
    for (String name : TRACE) {
      if (http.contains(name)) {
        headers.put(name, String.join(",", http.getValuesList(name)).getBytes(ISO_8859_1));
      }
    }
    for (String name : IDEMPOTENCY_KEY_NAMES) {
      for (String value : http.getValuesList(name)) {
        byte[] key = idempotencyKey(name, value);
        byte[] earlier = headers.put(HeaderNames.IDEMPOTENCY_KEY, key);
        if (earlier != null && !Arrays.equals(earlier, key)) {
          throw new Refusal(
              400,
              "BAD_REQUEST",
              "the header " + name + " gives a second, different idempotency key; send one");
        }
      }
    }
    return headers;
  }

  private static void refuseIfMisspelt(HttpField header) {
    if (ANY_SPELLING.matcher(header.getName()).matches()
        && IDEMPOTENCY_KEY_NAMES.stream().noneMatch(header::is)) {
      throw new Refusal(
          400,
          "BAD_REQUEST",
          "over HTTP the header is Idempotency-Key, not %s; proxies drop names with an underscore"
              .formatted(Printable.cut(header.getName(), 60)));
    }
  }

  private static byte[] idempotencyKey(String name, String value) {
    byte[] key = unquote(name, value).getBytes(ISO_8859_1);
    if (key.length == 0 || key.length > Limits.IDEMPOTENCY_KEY_BYTES) {
      throw invalid(
          name, "has " + key.length + " bytes; it must have 1 to " + Limits.IDEMPOTENCY_KEY_BYTES);
    }
    return key;
  }

  private static String unquote(String name, String value) {
    if (!value.startsWith("\"")) {
      return value;
    }
    if (!QUOTED.matcher(value).matches()) {
      throw invalid(name, "starts with a double quote, but is not one quoted string");
    }
    return value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1");
  }

  private static Refusal invalid(String name, String fault) {
    return Refusal.of(ErrorCode.INVALID_REQUEST, "the header " + name + " " + fault);
  }
}
