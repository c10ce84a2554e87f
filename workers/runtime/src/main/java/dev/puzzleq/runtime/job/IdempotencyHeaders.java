package dev.puzzleq.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Rejection;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What a job's headers say about retries and waiting.
 *
 * @param idempotencyKey null if the job has none
 * @param deadlineMillis since 1970; the largest long if the job has none
 */
public record IdempotencyHeaders(@Nullable Bytes idempotencyKey, long deadlineMillis) {
  private static final IdempotencyHeaders NONE = new IdempotencyHeaders(null, Long.MAX_VALUE);

  /** Throws a rejection that names the header if either has a bad value. */
  public static IdempotencyHeaders of(Job job) {
    if (!job.hasHeaders) {
      return NONE;
    }
    Header key = job.record.headers().lastHeader(HeaderNames.IDEMPOTENCY_KEY);
    Header deadline = job.record.headers().lastHeader(HeaderNames.DEADLINE);
    return new IdempotencyHeaders(
        key == null ? null : key(key), deadline == null ? Long.MAX_VALUE : deadline(deadline));
  }

  public void checkDeadline(InstantSource clock) {
    if (deadlineMillis != Long.MAX_VALUE && clock.millis() > deadlineMillis) {
      throw new Rejection(
          ErrorCode.DEADLINE_EXCEEDED,
          "the job was not run, because its deadline, "
              + Instant.ofEpochMilli(deadlineMillis)
              + ", had passed; "
              + (idempotencyKey == null
                  ? "send it again with a later one"
                  : "an earlier copy may have run, so unless the idempotency window still lasts, read the state before you send it again"));
    }
  }

  private static Bytes key(Header header) {
    int size = Job.size(header.value());
    if (size == 0 || size > Limits.IDEMPOTENCY_KEY_BYTES) {
      throw invalid(
          header,
          (size == 0 ? "is empty" : "is too long")
              + "; it must have 1 to "
              + Limits.IDEMPOTENCY_KEY_BYTES
              + " bytes");
    }
    return Bytes.wrap(header.value());
  }

  private static long deadline(Header header) {
    byte[] bytes = requireNonNullElse(header.value(), new byte[0]);
    String text = new String(bytes, 0, Math.min(bytes.length, Limits.HEADER_BYTES), UTF_8).strip();
    try {
      return text.chars().allMatch(character -> character >= '0' && character <= '9')
          ? Long.parseLong(text)
          : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant().toEpochMilli();
    } catch (NumberFormatException | DateTimeParseException | ArithmeticException e) {
      throw invalid(
          header,
          "is "
              + Printable.quote(text)
              + "; it must be text: milliseconds since 1970, or a time such as 2030-01-31T12:00:00Z");
    }
  }

  private static Rejection invalid(Header header, String fault) {
    return new Rejection(ErrorCode.INVALID_REQUEST, "the header " + header.key() + " " + fault);
  }
}
