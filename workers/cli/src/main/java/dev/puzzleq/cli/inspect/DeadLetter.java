package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.submit.JobLines;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.job.Handler;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** A record of the dead-letter topic: a job's key, value and headers, and why it is there. */
record DeadLetter(ConsumerRecord<byte[], byte[]> record) {
  /** Each can be a megabyte. */
  private static final int AT_ONCE = 32;

  /** {@code submit} addresses the reply itself, and the old deadline would refuse the job. */
  private static final Set<String> NOT_SENT_AGAIN =
      Set.of(
          HeaderNames.CORRELATION_ID,
          HeaderNames.REPLY_TOPIC,
          HeaderNames.REPLY_PARTITION,
          HeaderNames.SMALLRYE_REPLY_TOPIC,
          HeaderNames.SMALLRYE_REPLY_PARTITION,
          HeaderNames.FASTSTREAM_REPLY_TOPIC,
          HeaderNames.DEADLINE);

  static void forEach(Connection connection, Instant from, Consumer<DeadLetter> visit) {
    connection.scan(
        connection.topics().deadLetters(),
        AT_ONCE,
        record ->
            Optional.of(new DeadLetter(record))
                .filter(it -> !it.time().isBefore(from))
                .ifPresent(visit));
  }

  /** Reads them all, since offsets would count each transaction's marker as well. */
  static long count(Connection connection, Instant from) {
    var count = new AtomicLong();
    forEach(connection, from, letter -> count.incrementAndGet());
    return count.get();
  }

  Instant time() {
    return Instant.ofEpochMilli(record.timestamp());
  }

  /** Empty if the letter lacks that header. */
  String text(String header) {
    return Report.text(bytes(header));
  }

  /** -1 if the letter lacks that header. */
  long number(String header) {
    byte[] bigEndian = bytes(header);
    return bigEndian.length == 0 ? -1 : new BigInteger(bigEndian).longValue();
  }

  /** The headers that the job came with, less those that a worker added. */
  List<Header> jobHeaders() {
    return Arrays.stream(record.headers().toArray())
        .filter(header -> !header.key().startsWith("kafka_dlt-") && !isWorkers(header.key()))
        .toList();
  }

  private static boolean isWorkers(String name) {
    return name.startsWith("puzzleq_")
        && !name.equals(HeaderNames.IDEMPOTENCY_KEY)
        && !name.equals(HeaderNames.DEADLINE);
  }

  /** The job as a line for {@code submit}, unless it was cut or is not a JSON object. */
  Optional<String> asJob(Topics topics) {
    Handler puzzle =
        Puzzles.all().stream()
            .filter(it -> topics.requests(it.name()).equals(text(HeaderNames.DEAD_TOPIC)))
            .findAny()
            .orElse(null);
    if (puzzle == null || record.value() == null || bytes(HeaderNames.DEAD_CUT_FROM).length > 0) {
      return Optional.empty();
    }
    byte[] request = JsonIn.unwrap(record.value(), puzzle.requestFields());
    try {
      JsonIn.read(request, puzzle.requestFields()).root();
    } catch (Rejection unreadable) {
      return Optional.empty();
    }
    var headers = new LinkedHashMap<String, String>();
    for (Header header : jobHeaders()) {
      if (header.value() != null && !NOT_SENT_AGAIN.contains(header.key())) {
        Report.utf8(header.value()).ifPresent(value -> headers.put(header.key(), value));
      }
    }
    return Optional.of(Printable.of(JobLines.job(puzzle.name(), record.key(), headers, request)));
  }

  private byte[] bytes(String name) {
    Header header = record.headers().lastHeader(name);
    return header == null || header.value() == null ? new byte[0] : header.value();
  }
}
