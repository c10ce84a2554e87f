package dev.puzzleq.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** A request record, and what its key and headers say. */
public final class Job {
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
  public JsonIn read() {
    return tooLargeToRead() ? JsonIn.skim(record.value()) : JsonIn.read(record.value());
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
