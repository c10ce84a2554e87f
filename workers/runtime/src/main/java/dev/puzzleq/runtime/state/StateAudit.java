package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.OffsetStamp;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.job.Handler;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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
 * <p>Workers stamp the state topic's id on each group offset and position. The oldest stored state
 * has neither stamp, and is judged by how it lies in the topic.
 */
public final class StateAudit {
  /** The header of a position that holds the id of the topic it was written to. */
  static final String STATE_TOPIC_ID = "puzzleq_state-topic-id";

  /** All that is read of a topic that the group knows: records copied in since lie at its end. */
  private static final long TAIL_OFFSETS = 1000;

  private final Topics topics;
  private final String puzzle;
  private final String wayOut;
  private final Consumer<byte[], byte[]> reader;
  private final @Nullable TopicInfo requests;

  private boolean hasLayout;
  private boolean hasState;
  private boolean hasOwnPosition;

  /** A worker's records are followed by their transaction's marker, which a mirror drops. */
  private boolean endsWithoutMarker;

  private long lastPositionTime = Long.MIN_VALUE;

  private StateAudit(
      Topics topics, Handler.Stateful handler, Cluster cluster, Consumer<byte[], byte[]> reader) {
    this.topics = topics;
    this.puzzle = handler.puzzle();
    this.wayOut = StateTopic.wayOut(topics, handler);
    this.reader = reader;
    this.requests = cluster.find(topics.requests(puzzle)).orElse(null);
  }

  /** Throws {@link CannotRun}, with the way out, unless the puzzle's state is safe to run on. */
  public static void check(
      Topics topics, Handler.Stateful handler, Cluster cluster, Consumer<byte[], byte[]> reader) {
    var audit = new StateAudit(topics, handler, cluster, reader);
    // The group comes first: whatever it has committed is then in the state topic that is read.
    Collection<OffsetAndMetadata> committed =
        audit.requests == null
            ? List.of()
            : Failures.await(
                    cluster.lastOffsets(topics.group(audit.puzzle), audit.requests.allPartitions()))
                .values();
    Optional<TopicInfo> state = cluster.find(topics.state(audit.puzzle));
    if (state.isPresent()) {
      audit.check(new StateReader(state.get(), cluster, reader), committed);
    } else if (hasRunJobs(committed)) {
      throw audit.lost("does not exist");
    }
  }

  private static boolean hasRunJobs(Collection<OffsetAndMetadata> committed) {
    return committed.stream().anyMatch(offset -> offset.offset() > 0);
  }

  private void check(StateReader state, Collection<OffsetAndMetadata> committed) {
    var stamps =
        committed.stream()
            .map(offset -> OffsetStamp.of(offset).stateTopicId())
            .filter(stamp -> !stamp.isEmpty())
            .collect(Collectors.toSet());
    boolean knownToGroup = stamps.remove(state.topic().id().toString());
    boolean readToEnd = scan(state, knownToGroup ? TAIL_OFFSETS : Long.MAX_VALUE);
    if (!stamps.isEmpty()) {
      throw lost("has been deleted and made again, or is a copy");
    }
    if (knownToGroup || hasOwnPosition) {
      return;
    }
    // With a layout, the topic has not been deleted: an operator has set these offsets.
    if (!hasLayout && readToEnd && hasRunJobs(committed)) {
      throw lost("is empty");
    }
    // With no request topic, no job can run again. An empty one proves nothing: a mirror may lag.
    if (hasState && requests != null && (endsWithoutMarker || hasOlderJobs(requests))) {
      throw copied(
          "%s was written for another %s than this one, whose jobs may have run already"
              .formatted(state.topic().name(), requests.name()));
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
  private boolean scan(StateReader state, long lastOffsets) {
    Map<TopicPartition, Long> stable = state.offsetsOf(Cluster.Mark.LAST_STABLE);
    Map<TopicPartition, Long> ends = state.offsetsOf(Cluster.Mark.HIGH_WATERMARK);
    // After the ends, so that a layout that another worker writes now precedes all that is judged.
    Optional<Homes> homes = state.homes(wayOut);
    hasLayout = homes.isPresent();
    state.scanTails(
        lastOffsets,
        record -> {
          long end =
              requireNonNull(ends.get(new TopicPartition(record.topic(), record.partition())));
          if (record.offset() < end && judge(record, state.topic(), homes)) {
            hasState = true;
            endsWithoutMarker |= record.offset() == end - 1 && stable.equals(ends);
          }
        });
    return stable.equals(ends);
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
            + ": this state is a copy or a mirror, and running on it would give wrong answers."
            + " Export from the original if you can. "
            + wayOut);
  }

  private CannotRun lost(String sign) {
    return new CannotRun(
        "the group %s has run jobs, but their state is missing: %s %s. %s"
            .formatted(topics.group(puzzle), topics.state(puzzle), sign, wayOut));
  }
}
