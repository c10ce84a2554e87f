package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Printable;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** A dead letter, with only the start of its value. Partition and offset are -1 if unknown. */
record DeadLetter(
    Instant time,
    String topic,
    long partition,
    long offset,
    String key,
    int bytes,
    String valueStart,
    String error) {
  /** Each can be a megabyte. */
  private static final int AT_ONCE = 32;

  private static final int SHOWN_CHARACTERS = 1000;

  /** Reads them all, since offsets would count each transaction's marker as well. */
  static long count(Connection connection) {
    var count = new AtomicLong();
    connection.scan(connection.topics().deadLetters(), AT_ONCE, unused -> count.incrementAndGet());
    return count.get();
  }

  /** Collects the last so many, and returns how many there are in all. */
  static long readLast(Connection connection, int count, Deque<DeadLetter> into) {
    var total = new AtomicLong();
    connection.scan(
        connection.topics().deadLetters(),
        AT_ONCE,
        record -> {
          into.addLast(of(record));
          if (total.incrementAndGet() > count) {
            into.removeFirst();
          }
        });
    return total.get();
  }

  private static DeadLetter of(ConsumerRecord<byte[], byte[]> record) {
    return new DeadLetter(
        Instant.ofEpochMilli(record.timestamp()),
        Report.text(header(record, HeaderNames.DEAD_TOPIC)),
        number(header(record, HeaderNames.DEAD_PARTITION)),
        number(header(record, HeaderNames.DEAD_OFFSET)),
        Report.text(record.key()),
        Math.max(0, record.serializedValueSize()),
        Printable.cut(Report.text(record.value()), SHOWN_CHARACTERS),
        Report.text(header(record, HeaderNames.DEAD_MESSAGE)));
  }

  private static byte[] header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null || header.value() == null ? new byte[0] : header.value();
  }

  private static long number(byte[] bigEndian) {
    return bigEndian.length == 0 ? -1 : new BigInteger(bigEndian).longValue();
  }
}
