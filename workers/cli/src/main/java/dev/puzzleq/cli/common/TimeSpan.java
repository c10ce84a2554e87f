package dev.puzzleq.cli.common;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Printable;
import io.micrometer.core.instrument.config.validate.DurationValidator;
import io.micrometer.core.instrument.config.validate.ValidationException;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's duration with Micrometer's parser, and keeps it within bounds. */
public final class TimeSpan implements ITypeConverter<Duration> {
  /** A round figure below 292 years, past which {@link Duration#toNanos} overflows. */
  private static final Duration LONGEST = Duration.ofDays(36_500);

  @Override
  public Duration convert(String text) {
    try {
      Duration duration = requireNonNull(DurationValidator.validate("duration", text).get());
      if (duration.toMillis() >= 1 && duration.compareTo(LONGEST) <= 0) {
        return duration;
      }
    } catch (ValidationException | ArithmeticException malformedOrHuge) {
      // The message below covers these too.
    }
    throw new TypeConversionException(
        Printable.quote(text)
            + " is not a duration such as 2s, 10m, 24h or 30d, from 1ms to 36500d");
  }
}
