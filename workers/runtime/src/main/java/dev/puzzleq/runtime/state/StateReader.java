package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.OffsetStamp;
import dev.puzzleq.runtime.cluster.PartitionScan;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Bytes;

/**
 * Reads a puzzle's state topic from outside the loops: at a worker's start and end, and for
 * commands. Each method blocks.
 */
public record StateReader(
    Topics topics, String puzzle, Cluster cluster, Consumer<byte[], byte[]> reader) {
  /** Longer than a dead worker's open transaction can hold a reader up. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  /** More heap than a live record takes besides its bytes. */
  private static final int BYTES_PER_RECORD = 120;

  /** Other partitions' positions can follow a home's own, but seldom this many. */
  private static final long TAIL_OFFSETS = 1000;

  /**
   * The topic, with the count of homes from its first record. If its start has been deleted, that
   * is the first layout that a worker has written again. Empty if there is none yet.
   */
  public Optional<StateTopic> find() {
    return cluster.find(topics.state(puzzle)).flatMap(this::withHomes);
  }

  private Optional<StateTopic> withHomes(TopicInfo topic) {
    var first = new TopicPartition(topic.name(), 0);
    long end = cluster.offsetOf(Cluster.Mark.HIGH_WATERMARK, first);
    boolean cut = cluster.offsetOf(Cluster.Mark.START, first) > 0;
    var scan = new PartitionScan(reader, first, 0, end, PATIENCE);
    for (var record = scan.next(); record != null; record = scan.next()) {
      if (StateFormat.read(record) instanceof StateFormat.Layout layout && layout.homes() > 0) {
        return Optional.of(new StateTopic(topics, puzzle, topic.id(), layout.homes()));
      } else if (!cut) {
        throw unread().copied(record, "should be the layout");
      }
    }
    if (cut) {
      throw unread().recordsDeleted(first);
    }
    return Optional.empty();
  }

  /** Stands in for the topic in a refusal, before its layout is known. */
  private StateTopic unread() {
    return new StateTopic(topics, puzzle, Uuid.ZERO_UUID, 1);
  }

  /**
   * Refuses a state topic that was lost or copied, before a worker writes anything. A copy has new
   * offsets and topic ids, so its positions no longer say which jobs have run. Workers stamp the
   * state topic's id on each group offset and position, which is how both faults show.
   */
  public void audit() {
    // The group comes first: whatever it has committed is then in the state topic that is read.
    Collection<OffsetAndMetadata> committed =
        cluster
            .find(topics.requests(puzzle))
            .map(
                it ->
                    Failures.await(
                        cluster.groupOffsets(topics.group(puzzle), it.allPartitions(), false)))
            .orElse(Map.of())
            .values();
    Optional<TopicInfo> topic = cluster.find(topics.state(puzzle));
    // The ends precede the layout, in case another worker begins to write right now.
    Map<TopicPartition, Long> ends = topic.map(this::ends).orElse(Map.of());
    Optional<StateTopic> state = topic.flatMap(this::withHomes);
    String id = topic.map(it -> it.id().toString()).orElse("");
    scanTails(
        ends,
        record -> {
          state.orElseThrow(() -> unread().copied(record, "has no layout before it")).read(record);
          Header stamp = record.headers().lastHeader(StateFormat.TOPIC_ID);
          if (stamp != null && !new String(stamp.value(), UTF_8).equals(id)) {
            throw unread().copied(record, "was written to another topic");
          }
        });
    for (OffsetAndMetadata offset : committed) {
      String stamp = OffsetStamp.of(offset).stateTopicId();
      // With no stamp but a layout, an operator has set the offset.
      if (stamp.isEmpty() ? offset.offset() > 0 && state.isEmpty() : !stamp.equals(id)) {
        String sign =
            stamp.isEmpty() ? "is empty" : "has been deleted and made again, or is a copy";
        throw unread()
            .beyondUse(
                "the group %s has run jobs, but their state is missing: %s %s"
                    .formatted(
                        topics.group(puzzle),
                        topics.state(puzzle),
                        topic.isEmpty() ? "does not exist" : sign));
      }
    }
  }

  /**
   * Reads the count of homes. If there is none it appends a claim and reads again, so workers that
   * start together agree on whichever claim came first.
   */
  public StateTopic settle(int requestPartitions, Supplier<Producer<byte[], byte[]>> writers) {
    TopicInfo topic = cluster.describe(topics.state(puzzle));
    byte[] claim = StateFormat.layoutValue(Math.min(requestPartitions, topic.partitions()));
    Optional<StateTopic> state = withHomes(topic);
    while (state.isEmpty()) {
      try (Producer<byte[], byte[]> writer = writers.get()) {
        Failures.await(
            writer.send(new ProducerRecord<>(topic.name(), 0, StateFormat.layoutKey(), claim)));
      }
      state = withHomes(topic);
    }
    state.get().check(topic);
    return state.get();
  }

  /** The homes on which a full quota has refused a job since this time. */
  public SortedSet<Integer> homesFullSince(Instant since) {
    var full = new TreeSet<Integer>();
    scanTails(
        cluster.find(topics.state(puzzle)).map(this::ends).orElse(Map.of()),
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
    for (var end : ends(cluster.describe(topics.state(puzzle))).entrySet()) {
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

  private Map<TopicPartition, Long> ends(TopicInfo topic) {
    return Failures.await(cluster.offsetsOf(Cluster.Mark.LAST_STABLE, topic.allPartitions()));
  }

  private void scanTails(
      Map<TopicPartition, Long> ends,
      java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> visit) {
    Failures.await(cluster.offsetsOf(Cluster.Mark.START, ends.keySet()))
        .forEach(
            (partition, first) -> {
              long end = requireNonNull(ends.get(partition));
              long start = Math.max(first, end - TAIL_OFFSETS);
              new PartitionScan(reader, partition, start, end, PATIENCE).forEach(visit);
            });
  }
}
