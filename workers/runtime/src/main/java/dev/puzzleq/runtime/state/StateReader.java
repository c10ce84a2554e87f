package dev.puzzleq.runtime.state;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.PartitionScan;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;

/** Reads a state topic from outside the loops: at a worker's start and end, and for commands. */
public record StateReader(TopicInfo topic, Cluster cluster, Consumer<byte[], byte[]> reader) {
  /** Longer than a dead worker's open transaction can hold a reader up. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** More heap than a live record takes besides its bytes. */
  private static final int BYTES_PER_RECORD = 120;

  /** Other partitions' positions can follow a home's own, but seldom this many. */
  private static final long POSITION_WITHIN = 200;

  /** Visits the last so many offsets of each partition, as far as they are committed. */
  void scanTails(long offsets, java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> visit) {
    Map<TopicPartition, Long> starts = offsetsOf(Cluster.Mark.START);
    offsetsOf(Cluster.Mark.LAST_STABLE)
        .forEach(
            (partition, end) -> {
              long start = Math.max(requireNonNull(starts.get(partition)), end - offsets);
              new PartitionScan(reader, partition, start, end, PATIENCE).forEach(visit);
            });
  }

  Map<TopicPartition, Long> offsetsOf(Cluster.Mark mark) {
    return Failures.await(cluster.offsetsOf(mark, topic.allPartitions()));
  }

  /**
   * The count of homes, which is the topic's first record, or the first layout if the topic's start
   * has been deleted and a worker has written it again. Empty if no worker has recorded it yet.
   *
   * @param wayOut ends the message if there should be a layout, and there is none
   */
  public Optional<Homes> homes(String wayOut) {
    var first = new TopicPartition(topic.name(), 0);
    long end = cluster.offsetOf(Cluster.Mark.HIGH_WATERMARK, first);
    var scan = new PartitionScan(reader, first, 0, end, PATIENCE);
    ConsumerRecord<byte[], byte[]> record = scan.next();
    boolean cut =
        end > 0
            && (record == null || record.offset() > 0)
            && cluster.offsetOf(Cluster.Mark.START, first) > 0;
    for (; record != null; record = scan.next()) {
      if (StateFormat.read(record) instanceof StateFormat.Layout layout && layout.homes() > 0) {
        return Optional.of(new Homes(layout.homes()));
      } else if (!cut) {
        throw StateFormat.refusal(
            record, "should be the layout, so the topic is a copy. " + wayOut);
      }
    }
    if (cut) {
      throw new CannotRun(StateTopic.recordsDeleted(first, wayOut));
    }
    return Optional.empty();
  }

  /**
   * Reads the count of homes. If there is none it appends a claim and reads again, so workers that
   * start together agree on whichever claim came first.
   */
  public Homes settleHomes(
      TopicInfo requests, Supplier<Producer<byte[], byte[]>> writers, String wayOut) {
    int possible = Math.min(requests.partitions(), topic.partitions());
    Optional<Homes> homes = homes(wayOut);
    while (homes.isEmpty()) {
      byte[] claim = StateFormat.layoutValue(possible);
      try (Producer<byte[], byte[]> writer = writers.get()) {
        Failures.await(
            writer.send(new ProducerRecord<>(topic.name(), 0, StateFormat.layoutKey(), claim)));
      }
      homes = homes(wayOut);
    }
    return homes.get();
  }

  /** The homes on which a full quota has refused a job since this time. */
  public SortedSet<Integer> homesFullSince(Instant since) {
    var full = new TreeSet<Integer>();
    scanTails(
        POSITION_WITHIN,
        record -> {
          if (StateFormat.read(record) instanceof StateFormat.Position position
              && position.summary() != null
              && position.summary().refusedAtMillis() >= since.toEpochMilli()) {
            full.add(position.partition());
          }
        });
    return full;
  }

  /** About how much heap all that is stored takes. It holds the keys of one partition at a time. */
  public long heapBytes() {
    long total = 0;
    for (Map.Entry<TopicPartition, Long> end : offsetsOf(Cluster.Mark.LAST_STABLE).entrySet()) {
      var live = new HashMap<Bytes, Integer>();
      new PartitionScan(reader, end.getKey(), 0, end.getValue(), PATIENCE)
          .forEach(
              record ->
                  live.compute(
                      Bytes.wrap(record.key()),
                      (key, before) -> record.value() == null ? null : record.value().length));
      total += live.values().stream().mapToLong(bytes -> BYTES_PER_RECORD + bytes).sum();
    }
    return total;
  }
}
