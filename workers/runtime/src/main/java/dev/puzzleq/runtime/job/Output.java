package dev.puzzleq.runtime.job;

import dev.puzzleq.contracts.ErrorCode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What the jobs of one partition have produced since the last commit, and a tally of them. */
public final class Output {
  /** Covers a batch's framing on the wire, and equally a record's objects on the heap. */
  private static final int RECORD_OVERHEAD = 256;

  private final List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
  private final Map<ErrorCode, Integer> errors = new EnumMap<>(ErrorCode.class);
  private long bytes;
  private int successes;
  private int forwards;
  private int deadLetters;

  public void addSuccess(ProducerRecord<byte[], byte[]> reply) {
    add(reply);
    successes++;
  }

  public void addError(ProducerRecord<byte[], byte[]> reply, ErrorCode code) {
    add(reply);
    errors.merge(code, 1, Integer::sum);
  }

  public void addForward(ProducerRecord<byte[], byte[]> job) {
    add(job);
    forwards++;
  }

  public void addDeadLetter(ProducerRecord<byte[], byte[]> letter) {
    add(letter);
    deadLetters++;
  }

  private void add(ProducerRecord<byte[], byte[]> record) {
    records.add(record);
    bytes += size(record);
  }

  /** Hands over the records that have not been handed over yet. The tally stays. */
  public void drain(java.util.function.Consumer<ProducerRecord<byte[], byte[]>> send) {
    records.forEach(send);
    records.clear();
    bytes = 0;
  }

  /** The size of the records that have not been handed over. */
  public long bytes() {
    return bytes;
  }

  public boolean hasJobs() {
    return successes + forwards > 0 || !errors.isEmpty();
  }

  public int successes() {
    return successes;
  }

  public Map<ErrorCode, Integer> errors() {
    return errors;
  }

  public int forwards() {
    return forwards;
  }

  public int deadLetters() {
    return deadLetters;
  }

  /**
   * No less than what a broker will count. Sizes are checked before sending because {@code send}
   * reports a record too large only in its future, and has failed the transaction by then.
   */
  public static int size(ProducerRecord<byte[], byte[]> record) {
    return size(record.key(), record.value(), record.headers());
  }

  public static int size(byte @Nullable [] key, byte @Nullable [] value, Headers headers) {
    int size = RECORD_OVERHEAD + Job.size(key) + Job.size(value);
    for (Header header : headers.toArray()) {
      size += size(header);
    }
    return size;
  }

  static int size(Header header) {
    return 10 + Utils.utf8Length(header.key()) + Job.size(header.value());
  }
}
