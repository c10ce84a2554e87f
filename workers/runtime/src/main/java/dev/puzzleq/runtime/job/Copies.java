package dev.puzzleq.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** The two copies that a worker makes of a job: one to run elsewhere, and a dead letter. */
public final class Copies {
  /** The headers that decide how a job is run and answered. */
  private static final List<String> DECIDING =
      Stream.of(
              Job.ECHOED,
              Job.REPLY_TOPIC_HEADERS,
              List.of(
                  HeaderNames.REPLY_PARTITION,
                  HeaderNames.SMALLRYE_REPLY_PARTITION,
                  HeaderNames.IDEMPOTENCY_KEY,
                  HeaderNames.DEADLINE,
                  HeaderNames.READ_ONLY))
          .flatMap(List::stream)
          .toList();

  /** Headers that a worker writes about one copy, and that would be untrue on another. */
  private static final Set<String> OF_ONE_COPY =
      Set.of(
          Job.SOURCE,
          Job.ARRIVED,
          Job.WAITED,
          Job.TOO_LARGE,
          HeaderNames.DEAD_TOPIC,
          HeaderNames.DEAD_PARTITION,
          HeaderNames.DEAD_OFFSET,
          HeaderNames.DEAD_MESSAGE,
          HeaderNames.DEAD_CUT_FROM);

  /** The most that a copy keeps of the headers that mean nothing to a worker. */
  private static final int OTHER_HEADER_BYTES = 32 * 1024;

  private Copies() {}

  /** The job for another partition, where it gets the reply that it would have got here. */
  public static ProducerRecord<byte[], byte[]> forward(
      Job job,
      Handler handler,
      String topic,
      int partition,
      int maxBytes,
      OptionalLong waitedMillis) {
    ConsumerRecord<byte[], byte[]> record = job.record;
    var headers = new RecordHeaders();
    if (job.hasHeaders) {
      DECIDING.forEach(name -> carry(record.headers().lastHeader(name), headers));
    }
    JobError.Source source = job.source(record.topic());
    headers.add(
        Job.SOURCE,
        ByteBuffer.allocate(12).putInt(source.partition()).putLong(source.offset()).array());
    if (job.header(HeaderNames.IDEMPOTENCY_KEY) != null || !topic.equals(record.topic())) {
      headers.add(Job.ARRIVED, ByteBuffer.allocate(8).putLong(job.timestamp()).array());
    }
    waitedMillis.ifPresent(
        millis -> headers.add(Job.WAITED, ByteBuffer.allocate(8).putLong(millis).array()));
    byte[] value = record.value();
    int limit = Math.min(Limits.VALUE_BYTES, maxBytes - Output.size(record.key(), null, headers));
    if (Job.size(value) > limit) {
      headers.add(Job.TOO_LARGE, ByteBuffer.allocate(8).putInt(value.length).putInt(limit).array());
      value = Envelope.stub(JsonIn.skim(value, handler.requestFields()).id());
    }
    if (job.hasHeaders) {
      addOthers(job, headers, maxBytes - Output.size(record.key(), value, headers));
    }
    return new ProducerRecord<>(topic, partition, record.key(), value, headers);
  }

  /** A header over the limit is cut to one byte over it, so that the home refuses it too. */
  private static void carry(@Nullable Header header, Headers to) {
    if (header != null) {
      byte[] value = header.value();
      to.add(
          header.key(),
          Job.size(value) > Limits.HEADER_BYTES
              ? Arrays.copyOf(value, Limits.HEADER_BYTES + 1)
              : value);
    }
  }

  /** The original bytes, cut if they would not fit, with the headers that there is room for. */
  public static ProducerRecord<byte[], byte[]> deadLetter(
      Job job, String topic, int maxBytes, JobError error) {
    JobError.Source source = requireNonNull(error.source());
    Headers headers =
        job.echoedHeaders()
            .add(HeaderNames.DEAD_TOPIC, source.topic().getBytes(UTF_8))
            .add(
                HeaderNames.DEAD_PARTITION,
                ByteBuffer.allocate(4).putInt(source.partition()).array())
            .add(HeaderNames.DEAD_OFFSET, ByteBuffer.allocate(8).putLong(source.offset()).array())
            .add(HeaderNames.DEAD_MESSAGE, (error.code() + ": " + error.message()).getBytes(UTF_8));
    byte[] key = job.key();
    byte[] value = job.record.value();
    if (Output.size(key, value, headers) > maxBytes && value != null) {
      headers.add(HeaderNames.DEAD_CUT_FROM, ByteBuffer.allocate(4).putInt(value.length).array());
      value = Arrays.copyOf(value, Math.max(0, maxBytes - Output.size(key, null, headers)));
    }
    addOthers(job, headers, maxBytes - Output.size(key, value, headers));
    return new ProducerRecord<>(topic, null, key, value, headers);
  }

  /** Adds the job's headers of the names that the copy lacks, for as long as there is room. */
  private static void addOthers(Job job, Headers copy, int room) {
    var present = new HashSet<String>();
    copy.forEach(header -> present.add(header.key()));
    int others = copy.toArray().length;
    job.echoIfThereIsRoom(copy, room);
    int left = Math.min(room, OTHER_HEADER_BYTES);
    for (Header echoed : Arrays.copyOfRange(copy.toArray(), others, copy.toArray().length)) {
      left -= Output.size(echoed);
    }
    for (Header header : job.record.headers()) {
      String name = header.key();
      if (!present.contains(name)
          && !OF_ONE_COPY.contains(name)
          && !Job.ECHOED_IF_SHORT.contains(name)
          && Output.size(header) <= left) {
        copy.add(header);
        left -= Output.size(header);
      }
    }
  }
}
