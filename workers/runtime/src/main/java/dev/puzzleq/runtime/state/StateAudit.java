package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Offsets;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Refuses, before a worker writes anything, a state topic that was lost or copied. A copy has new
 * offsets and topic ids, so its positions no longer say which jobs have run; and its entries may be
 * on partitions where nobody looks for them.
 *
 * <p>Workers stamp the state topic's id on each group offset and position. Release 0.1.0 stamped
 * neither, so its state is judged by how it lies in the topic.
 */
public final class StateAudit {
  /** The header of a position that holds the id of the topic it was written to. */
  public static final String STATE_TOPIC_ID = "puzzleq_state-topic-id";

  /** All that is read of a topic that the group knows: records copied in since lie at its end. */
  private static final long TAIL_OFFSETS = 1000;

  private final Topics topics;
  private final String puzzle;
  private final AdminCluster cluster;
  private final Offsets offsets;
  private final Consumer<byte[], byte[]> reader;
  private final @Nullable TopicInfo requests;

  private boolean hasState;
  private boolean hasOwnPosition;

  /** A worker's records are followed by their transaction's marker, which a mirror drops. */
  private boolean endsWithoutMarker;

  private long lastPositionTime = Long.MIN_VALUE;

  private StateAudit(Topics topics, String puzzle, Admin admin, Consumer<byte[], byte[]> reader) {
    this.topics = topics;
    this.puzzle = puzzle;
    this.cluster = new AdminCluster(admin);
    this.offsets = new Offsets(admin);
    this.reader = reader;
    this.requests = TopicInfo.find(admin, topics.requests(puzzle)).orElse(null);
  }

  /** Throws {@link CannotRun}, with the way out, unless the puzzle's state is safe to run on. */
  public static void check(
      Topics topics, String puzzle, Admin admin, Consumer<byte[], byte[]> reader) {
    var audit = new StateAudit(topics, puzzle, admin, reader);
    // The group comes first: whatever it has committed is then in the state topic that is read.
    Collection<OffsetAndMetadata> committed = audit.groupOffsets();
    Optional<TopicInfo> state = TopicInfo.find(admin, topics.state(puzzle));
    if (state.isPresent()) {
      audit.check(state.get(), committed);
    } else if (hasRunJobs(committed)) {
      throw audit.lost("does not exist");
    }
  }

  private Collection<OffsetAndMetadata> groupOffsets() {
    if (requests == null) {
      return List.of();
    }
    var committed = offsets.committed(topics.group(puzzle));
    return requests.allPartitions().stream().map(committed::get).filter(Objects::nonNull).toList();
  }

  private static boolean hasRunJobs(Collection<OffsetAndMetadata> committed) {
    return committed.stream().anyMatch(offset -> offset.offset() > 0);
  }

  private void check(TopicInfo state, Collection<OffsetAndMetadata> committed) {
    var stamps =
        committed.stream()
            .map(OffsetAndMetadata::metadata)
            .filter(stamp -> !stamp.isEmpty())
            .collect(Collectors.toSet());
    boolean knownToGroup = stamps.remove(state.id().toString());
    boolean readToEnd = scan(state, knownToGroup ? TAIL_OFFSETS : Long.MAX_VALUE);
    if (!stamps.isEmpty()) {
      throw lost("has been deleted and made again, or is a copy");
    }
    if (knownToGroup || hasOwnPosition) {
      return;
    }
    if (!hasState && readToEnd && hasRunJobs(committed)) {
      throw lost("is empty");
    }
    // With no request topic, no job can run again. An empty one proves nothing: a mirror may lag.
    if (hasState && requests != null && (endsWithoutMarker || hasOlderJobs(requests))) {
      throw copied(
          state.name()
              + " was written for another "
              + topics.requests(puzzle)
              + " than this one, whose jobs may have run already");
    }
  }

  /** A request topic that was made anew has only jobs that came after the last position. */
  private boolean hasOlderJobs(TopicInfo jobs) {
    var fromTheStart =
        jobs.allPartitions().stream().collect(Collectors.toMap(each -> each, unused -> 0L));
    return reader.offsetsForTimes(fromTheStart).values().stream()
        .anyMatch(oldest -> oldest != null && oldest.timestamp() <= lastPositionTime);
  }

  /** Reads the last so many offsets. Returns false if an open transaction hides some records. */
  private boolean scan(TopicInfo state, long lastOffsets) {
    List<TopicPartition> partitions = state.allPartitions();
    Map<TopicPartition, Long> ends = offsets.lastStable(partitions);
    Map<TopicPartition, Long> highWatermarks = offsets.highWatermarks(partitions);
    // After the ends, so that a layout that another worker writes now precedes all that is read.
    Optional<Homes> homes = Homes.recorded(requests, state, cluster, reader);
    offsets
        .starts(partitions)
        .forEach(
            (partition, start) -> {
              long end = requireNonNull(ends.get(partition));
              long last = requireNonNull(highWatermarks.get(partition)) - 1;
              var records =
                  new StateRecords(reader, partition, Math.max(start, end - lastOffsets), end);
              for (var record = records.next(); record != null; record = records.next()) {
                if (judge(record, state, homes)) {
                  hasState = true;
                  endsWithoutMarker |= record.offset() == last;
                }
              }
            });
    return ends.equals(highWatermarks);
  }

  /** Returns whether a job has written the record. */
  private boolean judge(
      ConsumerRecord<byte[], byte[]> record, TopicInfo state, Optional<Homes> recorded) {
    StateFormat.Stored stored = StateFormat.read(record);
    if (stored instanceof StateFormat.Layout) {
      return false;
    }
    Homes homes = recorded.orElseThrow(() -> copied(record, "has no layout before it"));
    int rightPartition = record.partition();
    if (stored instanceof StateFormat.Entry entry) {
      rightPartition = homes.of(entry.name().get());
    } else if (stored instanceof StateFormat.Position position) {
      rightPartition = homes.statePartitionOf(position.partition());
      notePosition(record, position, state);
    }
    if (rightPartition != record.partition()) {
      throw copied(record, "belongs on partition " + rightPartition + " of " + homes.count());
    }
    return true;
  }

  private void notePosition(
      ConsumerRecord<byte[], byte[]> record, StateFormat.Position position, TopicInfo state) {
    Header stamp = record.headers().lastHeader(STATE_TOPIC_ID);
    if (stamp != null && !new String(stamp.value(), UTF_8).equals(state.id().toString())) {
      throw copied(record, "was written to another topic");
    }
    // A stamped position is in its own topic, so another request topic's id means a new topic.
    hasOwnPosition |=
        stamp != null || (requests != null && position.topicId().equals(requests.id()));
    lastPositionTime = Math.max(lastPositionTime, record.timestamp());
  }

  private CannotRun copied(ConsumerRecord<?, ?> record, String sign) {
    return copied(requireNonNull(StateFormat.refusal(record, sign).getMessage()));
  }

  private CannotRun copied(String sign) {
    return new CannotRun(
        sign
            + ": this state is a copy or a mirror, and running on it would give wrong answers. Save"
            + " it with `puzzleq grids --export`, from the original if you can. Then "
            + startAfresh(topics, puzzle));
  }

  private CannotRun lost(String sign) {
    return new CannotRun(
        "the group %s has run jobs, but their state is missing: %s %s. To start afresh, %s"
            .formatted(
                topics.group(puzzle), topics.state(puzzle), sign, startAfresh(topics, puzzle)));
  }

  /** Deleting the request topic deletes the group's offsets too, and no old job can run again. */
  public static String startAfresh(Topics topics, String puzzle) {
    return "stop the workers, delete the topics %s and %s, start the workers, and `puzzleq submit` an export if you have one"
        .formatted(topics.requests(puzzle), topics.state(puzzle));
  }
}
