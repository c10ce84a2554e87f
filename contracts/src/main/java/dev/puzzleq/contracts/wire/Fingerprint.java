package dev.puzzleq.contracts.wire;

import dev.puzzleq.contracts.internal.Numeral;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A hash of a JSON value. It ignores spacing, the order of fields, fields that are null, and how
 * strings and whole numbers are spelled. Receipts store it, so it must never change.
 */
final class Fingerprint {
  private Fingerprint() {}

  static long of(Map<?, ?> object, @Nullable String leftOut) {
    long sum = '{';
    for (Map.Entry<?, ?> field : object.entrySet()) {
      if (field.getValue() != null && !field.getKey().equals(leftOut)) {
        sum += fold(of(field.getKey()), of(field.getValue()));
      }
    }
    return sum;
  }

  private static long of(@Nullable Object value) {
    if (value instanceof Long number) {
      return fold('0', number);
    } else if (value instanceof String text) {
      return of('"', text);
    } else if (value instanceof Map<?, ?> object) {
      return of(object, null);
    } else if (value instanceof List<?> array) {
      long hash = '[';
      for (Object item : array) {
        hash = fold(hash, of(item));
      }
      return hash;
    } else if (value instanceof Numeral numeral) {
      OptionalLong whole = numeral.toLong();
      return whole.isPresent() ? fold('0', whole.getAsLong()) : of('.', numeral.text());
    }
    return of('?', String.valueOf(value));
  }

  private static long of(char kind, String text) {
    long hash = kind;
    for (int i = 0; i < text.length(); i++) {
      hash = fold(hash, text.charAt(i));
    }
    return hash;
  }

  /** The multiplier is 2^64 over the golden ratio, which spreads each bit over the higher ones. */
  private static long fold(long hash, long next) {
    long mixed = (hash * 0x9e3779b97f4a7c15L + next) * 0x9e3779b97f4a7c15L;
    return mixed ^ (mixed >>> 32);
  }
}
