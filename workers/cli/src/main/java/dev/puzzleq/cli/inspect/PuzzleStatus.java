package dev.puzzleq.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.Offsets;
import dev.puzzleq.runtime.cluster.OpenTransaction;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** One puzzle as the cluster sees it. Lag is in offsets, which transaction markers use up too. */
record PuzzleStatus(String puzzle, List<Member> members, List<Partition> partitions) {
  enum State {
    OK("ok"),
    NO_TOPIC("no topic: no worker has run with this prefix"),
    NO_WORKER("no worker"),
    STALLED("STALLED: jobs are waiting and NO WORKER is running"),
    BLOCKED("BLOCKED: jobs are waiting behind an open transaction");

    final String advice;

    State(String advice) {
      this.advice = advice;
    }
  }

  /**
   * One request partition.
   *
   * @param next the offset of the next job to run
   * @param blocker the transaction that jobs have waited behind for too long, if any
   */
  record Partition(TopicPartition id, long next, long end, Optional<OpenTransaction> blocker) {
    long lag() {
      return Math.max(0, end - next);
    }
  }

  static PuzzleStatus of(Admin admin, Topics topics, String puzzle, RecordAges ages) {
    List<TopicPartition> ids =
        TopicInfo.find(admin, topics.requests(puzzle))
            .map(TopicInfo::allPartitions)
            .orElse(List.of());
    if (ids.isEmpty()) {
      return new PuzzleStatus(puzzle, List.of(), List.of());
    }
    var offsets = new Offsets(admin);
    Map<TopicPartition, OffsetAndMetadata> committed = offsets.committed(topics.group(puzzle));
    Map<TopicPartition, Long> starts = offsets.starts(ids);
    Map<TopicPartition, Long> ends = offsets.highWatermarks(ids);
    Map<TopicPartition, Long> stableEnds = offsets.lastStable(ids);
    var partitions = new ArrayList<Partition>();
    for (TopicPartition id : ids) {
      OffsetAndMetadata done = committed.get(id);
      long next = Math.max(requireNonNull(starts.get(id)), done == null ? 0 : done.offset());
      long end = requireNonNull(ends.get(id));
      long stable = requireNonNull(stableEnds.get(id));
      Optional<OpenTransaction> blocker =
          stable < end
              ? ages.of(id, stable, end)
                  .filter(PuzzleStatus::isTooLong)
                  .flatMap(unused -> OpenTransaction.at(admin, id, stable))
              : Optional.empty();
      partitions.add(new Partition(id, next, end, blocker));
    }
    return new PuzzleStatus(puzzle, Member.of(admin, topics.group(puzzle), puzzle), partitions);
  }

  private static boolean isTooLong(Duration waited) {
    return waited.compareTo(OpenTransaction.BLOCKS_AFTER) >= 0;
  }

  State state() {
    if (partitions.isEmpty()) {
      return State.NO_TOPIC;
    } else if (workers() == 0) {
      return lag() > 0 ? State.STALLED : State.NO_WORKER;
    }
    return blockers().isEmpty() ? State.OK : State.BLOCKED;
  }

  /** Each thread is a member, and each worker has one thread number 0. */
  long workers() {
    return members.stream().filter(member -> member.thread() == 0).count();
  }

  long lag() {
    return partitions.stream().mapToLong(Partition::lag).sum();
  }

  List<OpenTransaction> blockers() {
    return partitions.stream().flatMap(partition -> partition.blocker().stream()).toList();
  }

  Optional<Member> ownerOf(Partition partition) {
    return members.stream().filter(each -> each.partitions().contains(partition.id())).findAny();
  }
}
