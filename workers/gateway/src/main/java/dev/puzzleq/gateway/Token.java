package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of the token file.
 *
 * @param prefix what the keys that it reaches start with; empty for all keys
 */
public record Token(String secret, boolean mayWrite, String prefix) {
  private static final Pattern LINE =
      Pattern.compile("([!-~]+)(?:\\h+(?i:(read)|write)(?:\\h+(\\H+))?)?");

  /**
   * Reads a line.
   *
   * @throws IllegalArgumentException whose message does not quote the line
   */
  public static Token of(String line) {
    Matcher parts = LINE.matcher(line.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "write one word of ASCII, then perhaps read or write, and then perhaps a prefix of keys");
    }
    return new Token(
        parts.group(1), parts.group(2) == null, parts.group(3) == null ? "" : parts.group(3));
  }

  boolean reaches(byte[] key) {
    byte[] start = prefix.getBytes(UTF_8);
    return key.length >= start.length
        && Arrays.equals(key, 0, start.length, start, 0, start.length);
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "a token";
  }
}
