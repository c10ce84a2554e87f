package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Where keys live: murmur2, as Java producers use, modulo a count that is recorded once. Partitions
 * that are added later are never a home, so adding them moves no state.
 */
public record Homes(int count) {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  public int of(byte[] key) {
    return Utils.toPositive(Utils.murmur2(key)) % count;
  }

  /** The state partition that records how far a request partition has been run. */
  public int statePartitionOf(int requestPartition) {
    return requestPartition % count;
  }

  public int keeperOf(int requestPartition) {
    return statePartitionOf(requestPartition);
  }

  /**
   * Reads the count, which is the state topic's first record. If there is none it appends a claim
   * and reads again, so workers that start together agree on whichever claim came first.
   */
  public static Homes settle(
      TopicInfo requests,
      TopicInfo state,
      Cluster cluster,
      Consumer<byte[], byte[]> reader,
      Supplier<Producer<byte[], byte[]>> writers) {
    var first = new TopicPartition(state.name(), 0);
    int possible = Math.min(requests.partitions(), state.partitions());
    reader.assign(List.of(first));
    reader.seekToBeginning(List.of(first));
    while (true) {
      ConsumerRecord<byte[], byte[]> record =
          firstRecord(reader, first, cluster.highWatermark(first));
      if (record != null) {
        return read(record, possible);
      }
      try (Producer<byte[], byte[]> writer = writers.get()) {
        Failures.await(
            writer.send(
                new ProducerRecord<>(
                    state.name(), 0, StateFormat.layoutKey(), StateFormat.layoutValue(possible))));
      }
    }
  }

  private static @Nullable ConsumerRecord<byte[], byte[]> firstRecord(
      Consumer<byte[], byte[]> reader, TopicPartition partition, long end) {
    long start = System.nanoTime();
    while (reader.position(partition) < end) {
      ConsumerRecords<byte[], byte[]> records = reader.poll(Duration.ofMillis(100));
      if (!records.isEmpty()) {
        return records.iterator().next();
      }
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new TimeoutException("cannot read the start of " + partition);
      }
    }
    return null;
  }

  private static Homes read(ConsumerRecord<byte[], byte[]> record, int possible) {
    if (!(StateFormat.read(record) instanceof StateFormat.Layout layout) || layout.homes() < 1) {
      throw StateFormat.refusal(
          record, "should be the layout; the start of the topic has been deleted");
    }
    if (layout.homes() > possible) {
      throw StateFormat.refusal(
          record,
          "spreads keys over "
              + layout.homes()
              + " partitions; give the request and state topics at least as many");
    }
    return new Homes(layout.homes());
  }
}
