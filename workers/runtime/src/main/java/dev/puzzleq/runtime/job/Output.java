package dev.puzzleq.runtime.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What the jobs of one partition have produced since the last commit, and a tally of them. */
public final class Output {
  public static final String OK = "ok";
  public static final String FORWARD = "forward";
  public static final String DEAD_LETTER = "dead letter";

  /** Covers a batch's framing on the wire, and equally a record's objects on the heap. */
  private static final int RECORD_OVERHEAD = 256;

  private final List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
  private final Map<String, int[]> tally = new HashMap<>();
  private String lastKind = OK;
  private long bytes;

  /** The kind is one of this class's constants, or the code of an error reply. */
  public void add(String kind, ProducerRecord<byte[], byte[]> record) {
    records.add(record);
    bytes += size(record);
    tally.computeIfAbsent(kind, unused -> new int[1])[0]++;
    lastKind = kind;
  }

  public boolean endsInAForward() {
    return lastKind.equals(FORWARD);
  }

  /** Of those that have not been handed over. */
  public Optional<ProducerRecord<byte[], byte[]>> first() {
    return records.stream().findFirst();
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

  /** How many records there have been of each kind, as an array of one. */
  public Map<String, int[]> tally() {
    return tally;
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
