package dev.puzzleq.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request record, and what its key and headers say. */
public final class Job {
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);

  /** On a forwarded job: the partition and offset where its producer put it. */
  static final String SOURCE = "puzzleq_source";

  /**
   * On a forwarded job that is slow or has an idempotency key: the timestamp that it had before.
   */
  static final String ARRIVED = "puzzleq_arrived";

  /** On a job that is forwarded to its home with an idempotency key: the milliseconds it waited. */
  static final String WAITED = "puzzleq_waited";

  /** On a job that was too large to forward: its size and the limit. Only the id goes along. */
  static final String TOO_LARGE = "puzzleq_too-large";

  /** Copied to the reply. A job is refused if one of them is too long. */
  static final List<String> ECHOED =
      List.of(
          HeaderNames.CORRELATION_ID,
          HeaderNames.SMALLRYE_CORRELATION_ID,
          HeaderNames.TRACE_PARENT);

  /** Copied to the reply too, but left out if too long, since callers may not mean them for us. */
  static final List<String> ECHOED_IF_SHORT =
      List.of(HeaderNames.FASTSTREAM_CORRELATION_ID, HeaderNames.TRACE_STATE, HeaderNames.BAGGAGE);

  /** The size up to which the W3C asks for baggage to be passed on. */
  static final int SHORT_BYTES = 8192;

  public static final List<String> REPLY_TOPIC_HEADERS =
      List.of(
          HeaderNames.REPLY_TOPIC,
          HeaderNames.SMALLRYE_REPLY_TOPIC,
          HeaderNames.FASTSTREAM_REPLY_TOPIC);

  private static final Pattern TRACE_PARENT = Pattern.compile("\\p{XDigit}{2}-(\\p{XDigit}{32})-");

  public final ConsumerRecord<byte[], byte[]> record;
  public final boolean hasHeaders;

  /** The number of the poll that brought this job. */
  public final long poll;

  private final int bytes;

  public Job(ConsumerRecord<byte[], byte[]> record, long poll) {
    this.record = record;
    this.poll = poll;
    int headerBytes = 0;
    for (Header header : record.headers().toArray()) {
      headerBytes += heapBytes(header);
    }
    this.hasHeaders = headerBytes > 0;
    this.bytes = size(record.key()) + size(record.value()) + headerBytes;
  }

  /** About how much heap a header takes once the consumer has read it. */
  public static int heapBytes(Header header) {
    return 150 + header.key().length() + size(header.value());
  }

  public long offset() {
    return record.offset();
  }

  /** About how much heap the key, value and headers take. */
  public int bytes() {
    return bytes;
  }

  /** The key for the reply; null if it is over the limit. */
  public byte @Nullable [] key() {
    return size(record.key()) > Limits.KEY_BYTES ? null : record.key();
  }

  /** The key, if state can be kept under it. */
  public byte @Nullable [] stateKey() {
    return size(record.key()) == 0 ? null : key();
  }

  /** The value, of which only the id is read if it is over the limit. */
  public JsonIn read(Set<String> requestFields) {
    return tooLargeToRead()
        ? JsonIn.skim(record.value(), requestFields)
        : JsonIn.read(record.value(), requestFields);
  }

  private boolean tooLargeToRead() {
    return size(record.value()) > Limits.VALUE_BYTES;
  }

  public void checkLimits() {
    byte[] stub = header(TOO_LARGE);
    if (stub != null && stub.length == 8) {
      ByteBuffer sizes = ByteBuffer.wrap(stub);
      throw Rejection.tooLarge(sizes.getInt(), sizes.getInt());
    }
    if (tooLargeToRead()) {
      throw Rejection.tooLarge(size(record.value()), Limits.VALUE_BYTES);
    }
    if (size(record.key()) > Limits.KEY_BYTES) {
      throw new Rejection(
          ErrorCode.LIMIT_EXCEEDED, "the key has over " + Limits.KEY_BYTES + " bytes; shorten it");
    }
    for (String name : hasHeaders ? ECHOED : List.<String>of()) {
      if (size(header(name)) > Limits.HEADER_BYTES) {
        throw new Rejection(
            ErrorCode.LIMIT_EXCEEDED,
            "the header " + name + " has over " + Limits.HEADER_BYTES + " bytes; shorten it");
      }
    }
    Header key = hasHeaders ? record.headers().lastHeader(HeaderNames.IDEMPOTENCY_KEY) : null;
    int keyBytes = key == null || isReadOnly() ? 1 : size(key.value());
    if (keyBytes == 0 || keyBytes > Limits.IDEMPOTENCY_KEY_BYTES) {
      throw new Rejection(
          ErrorCode.INVALID_REQUEST,
          "the header %s %s; it must have 1 to %d bytes"
              .formatted(
                  HeaderNames.IDEMPOTENCY_KEY,
                  keyBytes == 0 ? "is empty" : "is too long",
                  Limits.IDEMPOTENCY_KEY_BYTES));
    }
  }

  public boolean isReadOnly() {
    return hasHeaders && record.headers().lastHeader(HeaderNames.READ_ONLY) != null;
  }

  public void checkMayChange() {
    if (isReadOnly()) {
      throw new Rejection(
          ErrorCode.FORBIDDEN, "this caller may only read here, so nothing was changed");
    }
  }

  public void checkDeadline(InstantSource clock) {
    Header header = hasHeaders ? record.headers().lastHeader(HeaderNames.DEADLINE) : null;
    if (header != null && clock.millis() > deadlineMillis(header)) {
      throw new Rejection(
          ErrorCode.DEADLINE_EXCEEDED,
          "the job was not run, because its deadline, %s, had passed; %s"
              .formatted(
                  Instant.ofEpochMilli(deadlineMillis(header)),
                  header(HeaderNames.IDEMPOTENCY_KEY) == null
                      ? "send it again with a later one"
                      : "an earlier copy may have run, so unless the idempotency window still lasts, read the state before you send it again"));
    }
  }

  private static long deadlineMillis(Header header) {
    byte[] bytes = requireNonNullElse(header.value(), new byte[0]);
    String text = new String(bytes, 0, Math.min(bytes.length, Limits.HEADER_BYTES), UTF_8).strip();
    try {
      return text.chars().allMatch(character -> character >= '0' && character <= '9')
          ? Long.parseLong(text)
          : OffsetDateTime.parse(text.replace(' ', 'T')).toInstant().toEpochMilli();
    } catch (NumberFormatException | DateTimeParseException | ArithmeticException e) {
      throw new Rejection(
          ErrorCode.INVALID_REQUEST,
          "the header %s is %s; it must be text: milliseconds since 1970, or a time such as 2030-01-31T12:00:00Z"
              .formatted(header.key(), Printable.quote(text)));
    }
  }

  /** Runs a handler's code. Whatever that throws fails this job, and not the worker. */
  public <T> T guard(Supplier<T> handling) {
    try {
      return handling.get();
    } catch (InvalidField fault) {
      throw Rejection.of(fault);
    } catch (Rejection | OutOfMemoryError notItsBug) {
      throw notItsBug;
    } catch (Throwable bug) {
      LOG.error("the solver failed on the job at {}", place(), bug);
      throw new Rejection(
          ErrorCode.INTERNAL,
          "the solver failed with %s; report it with the job, which `puzzleq dead-letters` shows"
              .formatted(bug.getClass().getName()));
    }
  }

  /** Where the record is, as {@code TOPIC-PARTITION@OFFSET}. */
  public String place() {
    return record.topic() + "-" + record.partition() + "@" + record.offset();
  }

  public byte @Nullable [] header(String name) {
    Header header = hasHeaders ? record.headers().lastHeader(name) : null;
    return header == null ? null : header.value();
  }

  public Headers echoedHeaders() {
    var echoed = new RecordHeaders();
    for (String name : ECHOED) {
      Header header = record.headers().lastHeader(name);
      if (header != null && size(header.value()) <= Limits.HEADER_BYTES) {
        echoed.add(header);
      }
    }
    return echoed;
  }

  public void echoIfThereIsRoom(Headers to, int room) {
    int left = room;
    for (String name : ECHOED_IF_SHORT) {
      Header header = record.headers().lastHeader(name);
      if (header != null && size(header.value()) <= SHORT_BYTES && Output.size(header) <= left) {
        to.add(header);
        left -= Output.size(header);
      }
    }
  }

  /** The trace id in a well-formed {@code traceparent}. */
  public Optional<String> traceId() {
    return Optional.ofNullable(header(HeaderNames.TRACE_PARENT))
        .map(bytes -> TRACE_PARENT.matcher(new String(bytes, UTF_8)))
        .filter(Matcher::lookingAt)
        .map(parts -> parts.group(1));
  }

  public boolean wasForwarded() {
    return header(SOURCE) != null;
  }

  /** Where its producer put the job. A slow job has moved on from that topic. */
  public JobError.Source source(String requestTopic) {
    byte[] header = header(SOURCE);
    if (header == null || header.length != 12) {
      return new JobError.Source(record.topic(), record.partition(), record.offset());
    }
    ByteBuffer source = ByteBuffer.wrap(header);
    return new JobError.Source(requestTopic, source.getInt(), source.getLong());
  }

  /** Whether the broker stamped the record. Otherwise its producer did, with any time at all. */
  public boolean hasBrokersTimestamp() {
    return record.timestampType() == TimestampType.LOG_APPEND_TIME;
  }

  public OptionalLong waitBeforeForwarding() {
    byte[] header = header(WAITED);
    return header == null || header.length != 8
        ? OptionalLong.empty()
        : OptionalLong.of(
            Math.max(0, Math.min(record.timestamp(), ByteBuffer.wrap(header).getLong())));
  }

  /** The timestamp of the record that the caller produced, even if it has been forwarded since. */
  public long timestamp() {
    byte[] header = header(ARRIVED);
    return header == null || header.length != 8
        ? record.timestamp()
        : Math.max(0, ByteBuffer.wrap(header).getLong());
  }

  static int size(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
