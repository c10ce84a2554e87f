package dev.puzzleq.contracts.internal;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number as it was spelled, converted without a double and in time linear in its length. */
public record Numeral(String text) {
  private static final Pattern PARTS =
      Pattern.compile("(-?)(\\d++)(?:\\.(\\d++))?(?:[eE]([+-]?)(\\d++))?");
  private static final BigInteger MOST = BigInteger.valueOf(Long.MAX_VALUE);

  /**
   * Empty unless this is a whole number. One beyond 64 bits saturates, so it stays out of range.
   */
  public OptionalLong toLong() {
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches()) {
      return OptionalLong.empty();
    }
    String fraction = requireNonNullElse(parts.group(3), "");
    String digits = parts.group(2) + fraction;
    int end = digits.length();
    while (end > 0 && digits.charAt(end - 1) == '0') {
      end--;
    }
    if (end == 0) {
      return OptionalLong.of(0);
    }
    long exponent = Math.min(scaled(requireNonNullElse(parts.group(5), "0"), 0), Integer.MAX_VALUE);
    long zeros =
        ("-".equals(parts.group(4)) ? -exponent : exponent)
            - fraction.length()
            + (digits.length() - end);
    if (zeros < 0) {
      return OptionalLong.empty();
    }
    long size = scaled(digits.substring(0, end), zeros);
    boolean negative = !parts.group(1).isEmpty();
    return OptionalLong.of(negative ? (size == Long.MAX_VALUE ? Long.MIN_VALUE : -size) : size);
  }

  private static long scaled(String digits, long zeros) {
    int start = 0;
    while (start < digits.length() - 1 && digits.charAt(start) == '0') {
      start++;
    }
    if (digits.length() - start + zeros > 19) {
      return Long.MAX_VALUE;
    }
    return new BigInteger(digits.substring(start) + "0".repeat((int) zeros))
        .min(MOST)
        .longValueExact();
  }
}
