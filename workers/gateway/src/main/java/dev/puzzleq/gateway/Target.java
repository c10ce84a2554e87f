package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.gateway.openapi.ServedPuzzle;
import java.net.URLDecoder;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The puzzle and the record key that a path {@code /v1/PUZZLE/KEY} names, or its {@code /events}.
 */
record Target(ServedPuzzle puzzle, String encodedKey, boolean events) {
  private static final String EVENTS = "/events";

  /** Jetty puts U+FFFD in place of unencoded bytes that are not UTF-8. */
  private static final Pattern BADLY_ENCODED = Pattern.compile("%(?!\\p{XDigit}{2})|\\x{FFFD}");

  static boolean isUnderV1(String path) {
    return path.equals("/v1") || path.startsWith("/v1/");
  }

  /** Takes the path as it was sent: Jetty's decoded one drops what follows a semicolon. */
  static Target of(String path, List<ServedPuzzle> puzzles) {
    String[] parts = path.split("/", 4);
    String name = parts.length > 2 ? parts[2] : "";
    for (ServedPuzzle puzzle : puzzles) {
      if (puzzle.name().equals(name)) {
        String rest = parts.length > 3 ? parts[3] : "";
        boolean events = rest.endsWith(EVENTS);
        return new Target(
            puzzle, rest.substring(0, rest.length() - (events ? EVENTS.length() : 0)), events);
      }
    }
    String names = puzzles.stream().map(ServedPuzzle::name).collect(joining(", "));
    throw Refusal.of(
        ErrorCode.NOT_FOUND,
        "there is no puzzle %s; use one of %s".formatted(Printable.quote(name), names));
  }

  /** The key's bytes, which need not be UTF-8, or null if the path ends at the puzzle. */
  byte @Nullable [] key() {
    if (encodedKey.isEmpty()) {
      return null;
    }
    if (encodedKey.contains("/")) {
      throw Refusal.of(
          ErrorCode.NOT_FOUND, "the path goes on after the key; write a slash in a key as %2F");
    }
    if (BADLY_ENCODED.matcher(encodedKey).find()) {
      throw new Refusal(
          400, "BAD_REQUEST", "the key is not percent-encoded; write a percent sign as %25");
    }
    // In ISO 8859-1 a character is a byte. URLDecoder is made for forms, where + is a space.
    String bytes = new String(encodedKey.getBytes(UTF_8), ISO_8859_1).replace("+", "%2B");
    return URLDecoder.decode(bytes, ISO_8859_1).getBytes(ISO_8859_1);
  }
}
