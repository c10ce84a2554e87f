package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Where keys live. A key's home is the partition that runs its jobs and holds its state: its
 * murmur2 hash, as Java producers use, modulo a count that is recorded once. Partitions that are
 * added later are never a home, so adding them moves no state.
 */
public record Homes(int count) {
  public int of(byte[] key) {
    return Utils.toPositive(Utils.murmur2(key)) % count;
  }

  /** The state partition that records how far a request partition has been run. */
  public int statePartitionOf(int requestPartition) {
    return requestPartition % count;
  }

  /** What an operator should know and do if state is spread over fewer partitions than it could. */
  public Optional<String> advice(String puzzle, int requestPartitions) {
    if (count > 1 && count >= requestPartitions) {
      return Optional.empty();
    }
    String limit =
        count == 1
            ? " has one home partition, so one thread runs all its commands"
            : " has " + count + " home partitions, so its other request partitions only forward";
    return Optional.of(
        puzzle
            + limit
            + ". Adding partitions adds no homes: stop writes, run `puzzleq grids --export`, make"
            + " the request and state topics anew with more partitions, and `puzzleq submit` the"
            + " export");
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
    while (true) {
      Optional<Homes> homes = recorded(requests, state, cluster, reader);
      if (homes.isPresent()) {
        return homes.get();
      }
      byte[] claim = StateFormat.layoutValue(possible(requests, state));
      try (Producer<byte[], byte[]> writer = writers.get()) {
        Failures.await(
            writer.send(new ProducerRecord<>(state.name(), 0, StateFormat.layoutKey(), claim)));
      }
    }
  }

  /** Empty if no worker has recorded the count yet. Writes nothing. */
  public static Optional<Homes> recorded(
      @Nullable TopicInfo requests,
      TopicInfo state,
      Cluster cluster,
      Consumer<byte[], byte[]> reader) {
    var first = new TopicPartition(state.name(), 0);
    return Optional.ofNullable(
            new StateRecords(reader, first, 0, cluster.highWatermark(first)).next())
        .map(record -> read(record, possible(requests, state)));
  }

  private static int possible(@Nullable TopicInfo requests, TopicInfo state) {
    return requests == null
        ? state.partitions()
        : Math.min(requests.partitions(), state.partitions());
  }

  private static Homes read(ConsumerRecord<byte[], byte[]> record, int possible) {
    if (!(StateFormat.read(record) instanceof StateFormat.Layout layout) || layout.homes() < 1) {
      throw StateFormat.refusal(
          record,
          "should be the layout: the start of the topic has been deleted, or the topic is a copy."
              + " Save what is there with `puzzleq grids --export`, and `puzzleq submit` that to"
              + " new request and state topics");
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
