package dev.puzzleq.runtime.cluster;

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

/** The records in a range of one partition's offsets, one by one, for callers that may block. */
public final class PartitionScan {
  private final Consumer<byte[], byte[]> reader;
  private final TopicPartition partition;
  private final long end;
  private final Duration patience;
  private Iterator<ConsumerRecord<byte[], byte[]>> polled = Collections.emptyIterator();

  /** A start of 0 stands for the partition's first offset, whatever retention has deleted. */
  public PartitionScan(
      Consumer<byte[], byte[]> reader,
      TopicPartition partition,
      long start,
      long end,
      Duration patience) {
    this.reader = reader;
    this.partition = partition;
    this.end = end;
    this.patience = patience;
    reader.assign(List.of(partition));
    if (start == 0) {
      reader.seekToBeginning(List.of(partition));
    } else {
      reader.seek(partition, start);
    }
  }

  /** Null at the end. An empty poll proves nothing: only the position shows the end. */
  public @Nullable ConsumerRecord<byte[], byte[]> next() {
    long movedAt = System.nanoTime();
    while (!polled.hasNext() && end > 0 && reader.position(partition) < end) {
      ConsumerRecords<byte[], byte[]> records = reader.poll(Duration.ofMillis(20));
      polled = records.iterator();
      if (!records.nextOffsets().isEmpty()) {
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > patience.toNanos()) {
        throw new TimeoutException("timed out reading " + partition);
      }
    }
    ConsumerRecord<byte[], byte[]> record = polled.hasNext() ? polled.next() : null;
    return record != null && record.offset() < end ? record : null;
  }

  public void forEach(java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> visit) {
    for (var record = next(); record != null; record = next()) {
      visit.accept(record);
    }
  }
}
