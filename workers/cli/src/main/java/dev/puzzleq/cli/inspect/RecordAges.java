package dev.puzzleq.cli.inspect;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Tells how long a job has waited. The reader must see the records of open transactions too. */
record RecordAges(Consumer<byte[], byte[]> reader, Duration timeout) {
  /** The age of the first record in a range of offsets, which may hold only markers. */
  Optional<Duration> of(TopicPartition partition, long start, long end) {
    reader.assign(List.of(partition));
    reader.seek(partition, start);
    long since = System.nanoTime();
    try {
      while (reader.position(partition) < end) {
        List<ConsumerRecord<byte[], byte[]>> first =
            reader.poll(Duration.ofMillis(20)).records(partition);
        if (!first.isEmpty()) {
          long millis = System.currentTimeMillis() - first.get(0).timestamp();
          return Optional.of(Duration.ofMillis(Math.max(0, millis)));
        } else if (System.nanoTime() - since > timeout.toNanos()) {
          throw new TimeoutException("timed out reading " + partition);
        }
      }
    } catch (OffsetOutOfRangeException e) {
      // Retention has just deleted it.
    }
    return Optional.empty();
  }
}
