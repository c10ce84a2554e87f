package dev.puzzleq.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** A request record, and what its key and headers say. */
final class Job {
  /** On a forwarded job: the partition and offset where its producer put it. Advisory only. */
  private static final String SOURCE = "puzzleq_source";

  /** On a job that was too large to forward: its size and the limit. Only the id goes along. */
  private static final String TOO_LARGE = "puzzleq_too-large";

  private static final List<String> ECHOED =
      List.of(
          HeaderNames.CORRELATION_ID,
          HeaderNames.SMALLRYE_CORRELATION_ID,
          HeaderNames.TRACE_PARENT,
          HeaderNames.TRACE_STATE);
  private static final List<String> ADDRESSING =
      List.of(
          HeaderNames.REPLY_TOPIC,
          HeaderNames.SMALLRYE_REPLY_TOPIC,
          HeaderNames.REPLY_PARTITION,
          HeaderNames.SMALLRYE_REPLY_PARTITION);

  final ConsumerRecord<byte[], byte[]> record;
  final boolean hasHeaders;

  Job(ConsumerRecord<byte[], byte[]> record) {
    this.record = record;
    this.hasHeaders = record.headers().iterator().hasNext();
  }

  /** The key for the reply, which goes without one that is too long. */
  byte @Nullable [] key() {
    return size(record.key()) > Limits.KEY_BYTES ? null : record.key();
  }

  /** The key, if it is one that state can be kept under. */
  byte @Nullable [] stateKey() {
    return size(record.key()) == 0 ? null : key();
  }

  boolean tooLargeToRead() {
    return size(record.value()) > Limits.VALUE_BYTES;
  }

  void checkLimits() {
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

  byte @Nullable [] header(String name) {
    Header header = hasHeaders ? record.headers().lastHeader(name) : null;
    return header == null ? null : header.value();
  }

  Headers echoedHeaders() {
    var echoed = new RecordHeaders();
    for (String name : hasHeaders ? ECHOED : List.<String>of()) {
      Header header = record.headers().lastHeader(name);
      if (header != null && size(header.value()) <= Limits.HEADER_BYTES) {
        echoed.add(header);
      }
    }
    return echoed;
  }

  JobError.Source source() {
    byte[] header = header(SOURCE);
    if (header == null || header.length != 12) {
      return new JobError.Source(record.topic(), record.partition(), record.offset());
    }
    ByteBuffer source = ByteBuffer.wrap(header);
    return new JobError.Source(record.topic(), source.getInt(), source.getLong());
  }

  /** This job for its key's home, where it gets the reply that it would have got here. */
  ProducerRecord<byte[], byte[]> forwardedTo(int home, int maxBytes) {
    var headers = new RecordHeaders();
    if (hasHeaders) {
      ECHOED.forEach(name -> carry(name, headers));
      ADDRESSING.forEach(name -> carry(name, headers));
    }
    headers.add(
        SOURCE,
        ByteBuffer.allocate(12).putInt(record.partition()).putLong(record.offset()).array());
    byte[] value = record.value();
    int limit = Math.min(Limits.VALUE_BYTES, maxBytes - Output.size(record.key(), null, headers));
    if (size(value) > limit) {
      headers.add(TOO_LARGE, ByteBuffer.allocate(8).putInt(value.length).putInt(limit).array());
      value = Envelope.stub(JsonIn.skim(value).id());
    }
    return new ProducerRecord<>(record.topic(), home, record.key(), value, headers);
  }

  /** A header over the limit is cut to one byte over it, which is refused just the same. */
  private void carry(String name, Headers to) {
    Header header = record.headers().lastHeader(name);
    if (header != null) {
      byte[] value = header.value();
      to.add(
          name,
          size(value) > Limits.HEADER_BYTES
              ? Arrays.copyOf(value, Limits.HEADER_BYTES + 1)
              : value);
    }
  }

  /** The original bytes, cut if they would not fit. */
  ProducerRecord<byte[], byte[]> deadLetter(String topic, int maxBytes, JobError error) {
    JobError.Source source = source();
    Headers headers =
        echoedHeaders()
            .add(HeaderNames.DEAD_TOPIC, source.topic().getBytes(UTF_8))
            .add(
                HeaderNames.DEAD_PARTITION,
                ByteBuffer.allocate(4).putInt(source.partition()).array())
            .add(HeaderNames.DEAD_OFFSET, ByteBuffer.allocate(8).putLong(source.offset()).array())
            .add(HeaderNames.DEAD_MESSAGE, (error.code() + ": " + error.message()).getBytes(UTF_8));
    byte[] value = record.value();
    if (Output.size(key(), value, headers) > maxBytes && value != null) {
      headers.add(HeaderNames.DEAD_CUT_FROM, ByteBuffer.allocate(4).putInt(value.length).array());
      value = Arrays.copyOf(value, Math.max(0, maxBytes - Output.size(key(), null, headers)));
    }
    return new ProducerRecord<>(topic, null, key(), value, headers);
  }

  static int size(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
