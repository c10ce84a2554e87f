package dev.puzzleq.runtime.state;

import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The committed records in a range of one state partition, for start-up to read one by one. */
final class StateRecords {
  /** Longer than a dead worker's open transaction can hold a reader up. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Consumer<byte[], byte[]> reader;
  private final TopicPartition partition;
  private final long end;
  private Iterator<ConsumerRecord<byte[], byte[]>> polled = Collections.emptyIterator();

  StateRecords(Consumer<byte[], byte[]> reader, TopicPartition partition, long start, long end) {
    this.reader = reader;
    this.partition = partition;
    this.end = end;
    reader.assign(List.of(partition));
    if (start == 0) {
      reader.seekToBeginning(List.of(partition));
    } else {
      reader.seek(partition, start);
    }
  }

  /** Null at the end. An empty poll proves nothing: only the position shows the end. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    long since = System.nanoTime();
    while (!polled.hasNext() && end > 0 && reader.position(partition) < end) {
      if (System.nanoTime() - since > PATIENCE.toNanos()) {
        throw new TimeoutException("cannot read " + partition);
      }
      ConsumerRecords<byte[], byte[]> records = reader.poll(Duration.ofMillis(100));
      polled = records.iterator();
    }
    ConsumerRecord<byte[], byte[]> record = polled.hasNext() ? polled.next() : null;
    return record != null && record.offset() < end ? record : null;
  }
}
