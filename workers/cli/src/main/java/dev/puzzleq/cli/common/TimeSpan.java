package dev.puzzleq.cli.common;

import dev.puzzleq.contracts.internal.Printable;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's duration: a positive whole number and a unit, as in 2s, 10m, 24h or 30d. */
public final class TimeSpan implements ITypeConverter<Duration> {
  private static final Pattern FORM = Pattern.compile("([1-9]\\d{0,8})(ms|s|m|h|d)");

  /** A round figure below 292 years, past which {@link Duration#toNanos} overflows. */
  private static final Duration LONGEST = Duration.ofDays(36_500);

  @Override
  public Duration convert(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new TypeConversionException(
          Printable.quote(text) + " is not a duration such as 2s, 10m, 24h or 30d");
    }
    ChronoUnit unit =
        switch (parts.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        };
    Duration duration = Duration.of(Long.parseLong(parts.group(1)), unit);
    if (duration.compareTo(LONGEST) > 0) {
      throw new TypeConversionException(
          Printable.quote(text) + " is longer than " + LONGEST.toDays() + "d");
    }
    return duration;
  }
}
