package dev.puzzleq.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Group;
import dev.puzzleq.runtime.cluster.OpenTransaction;
import dev.puzzleq.runtime.cluster.PartitionScan;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.StateReader;
import dev.puzzleq.runtime.state.StateTopic;
import dev.puzzleq.runtime.watch.ProgressWatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/**
 * One puzzle as the cluster sees it. Lag is in offsets, which transaction markers use up too.
 *
 * @param hasGroup a worker has run the puzzle; Kafka forgets a group some days after its last one
 * @param threads the workers' threads in the puzzle's group, each as its member
 * @param notes what an operator should know of the puzzle's topics
 * @param full a quota has lately refused a job
 * @param unsafe a setting of one of its topics would lose data
 */
record PuzzleStatus(
    String puzzle,
    boolean hasGroup,
    Map<ThreadIds, Group.Member> threads,
    List<Partition> partitions,
    List<String> notes,
    boolean full,
    boolean unsafe) {
  private static final Duration FULL_FOR = Duration.ofMinutes(5);
  private static final Duration LOOK_EVERY = Duration.ofMillis(200);

  enum State {
    OK("ok"),
    NOT_DEPLOYED("not deployed"),
    NO_WORKER("no worker"),
    STALLED("STALLED: jobs are waiting and NO WORKER is running"),
    BLOCKED("BLOCKED: jobs are waiting behind an open transaction"),
    STUCK("STUCK: jobs are waiting on a partition that gets nowhere"),
    UNSAFE("UNSAFE: a topic's setting would lose data"),
    FULL("FULL: a quota has refused jobs in the last " + FULL_FOR.toMinutes() + " minutes");

    final String advice;

    State(String advice) {
      this.advice = advice;
    }
  }

  /**
   * One request partition.
   *
   * @param queue the puzzle's name, or that of its queue for slow jobs
   * @param next the offset of the next job to run
   * @param blocker the transaction that jobs have waited behind for too long, if any
   */
  record Partition(
      String queue, TopicPartition id, long next, long end, Optional<OpenTransaction> blocker) {
    long lag() {
      return Math.max(0, end - next);
    }
  }

  /**
   * Asks the cluster about puzzles.
   *
   * @param jobs sees the records of open transactions too
   * @param state sees committed records
   */
  record Reader(
      AdminCluster cluster,
      Topics topics,
      Consumer<byte[], byte[]> jobs,
      Consumer<byte[], byte[]> state,
      Duration timeout) {

    PuzzleStatus of(Handler handler) {
      String puzzle = handler.name();
      Optional<TopicInfo> requests = cluster.find(topics.requests(puzzle));
      if (requests.isEmpty()) {
        return new PuzzleStatus(puzzle, false, Map.of(), List.of(), List.of(), false, false);
      }
      var notes = new ArrayList<String>();
      for (TopicPlan plan : TopicPlan.all(topics, List.of(handler))) {
        cluster.find(plan.name()).flatMap(plan::danger).ifPresent(notes::add);
      }
      boolean unsafe = !notes.isEmpty();
      boolean full =
          handler instanceof Handler.Stateful stateful
              && noteOnState(stateful, requests.get(), notes);
      var groups = new ArrayList<Group>();
      var partitions = new ArrayList<Partition>();
      for (String queue : handler.queues()) {
        group(queue).ifPresent(groups::add);
        cluster
            .find(topics.requests(queue))
            .ifPresent(it -> partitions.addAll(partitions(queue, it)));
      }
      return new PuzzleStatus(
          puzzle, !groups.isEmpty(), threads(groups), partitions, notes, full, unsafe);
    }

    /** Watches the partitions that have jobs and workers, and returns those that never move. */
    List<TopicPartition> stuckAmong(List<PuzzleStatus> puzzles) {
      var still = new ArrayList<Partition>();
      puzzles.stream()
          .filter(puzzle -> puzzle.workers() > 0 && puzzle.blockers().isEmpty())
          .forEach(puzzle -> still.addAll(puzzle.partitions()));
      long end = System.nanoTime() + ProgressWatch.STUCK_AFTER.toNanos();
      still.removeIf(partition -> partition.lag() == 0);
      while (!still.isEmpty() && end - System.nanoTime() > 0) {
        LockSupport.parkNanos(LOOK_EVERY.toNanos());
        still.removeIf(this::hasMoved);
      }
      return still.stream().map(Partition::id).toList();
    }

    private boolean hasMoved(Partition partition) {
      var offsets = cluster.lastOffsets(topics.group(partition.queue()), List.of(partition.id()));
      return requireNonNull(Failures.await(offsets).get(partition.id())).offset()
          > partition.next();
    }

    private Optional<Group> group(String queue) {
      try {
        return Optional.of(Failures.await(cluster.group(topics.group(queue))));
      } catch (GroupIdNotFoundException e) {
        return Optional.empty();
      }
    }

    /** Members that are not workers are left out. */
    private Map<ThreadIds, Group.Member> threads(List<Group> groups) {
      var threads = new HashMap<ThreadIds, Group.Member>();
      for (Group group : groups) {
        for (Group.Member member : group.members()) {
          ThreadIds.of(topics, member).ifPresent(ids -> threads.put(ids, member));
        }
      }
      return threads;
    }

    private List<Partition> partitions(String queue, TopicInfo requests) {
      List<TopicPartition> ids = requests.allPartitions();
      var committed = Failures.await(cluster.lastOffsets(topics.group(queue), ids));
      var starts = Failures.await(cluster.offsetsOf(Cluster.Mark.START, ids));
      var ends = Failures.await(cluster.offsetsOf(Cluster.Mark.HIGH_WATERMARK, ids));
      var stableEnds = Failures.await(cluster.offsetsOf(Cluster.Mark.LAST_STABLE, ids));
      var partitions = new ArrayList<Partition>();
      for (TopicPartition id : ids) {
        OffsetAndMetadata done = committed.get(id);
        long next = Math.max(requireNonNull(starts.get(id)), done == null ? 0 : done.offset());
        long end = requireNonNull(ends.get(id));
        long stable = requireNonNull(stableEnds.get(id));
        Optional<OpenTransaction> blocker =
            ageOfFirst(id, stable, end)
                .filter(waited -> waited.compareTo(OpenTransaction.BLOCKS_AFTER) >= 0)
                .flatMap(unused -> Failures.await(cluster.transactionAt(id, stable)));
        partitions.add(new Partition(queue, id, next, end, blocker));
      }
      return partitions;
    }

    /** The age of the first job in a range of offsets, which may hold only markers. */
    Optional<Duration> ageOfFirst(TopicPartition partition, long start, long end) {
      try {
        return Optional.ofNullable(
                start < end ? new PartitionScan(jobs, partition, start, end, timeout).next() : null)
            .map(job -> Math.max(0, System.currentTimeMillis() - job.timestamp()))
            .map(Duration::ofMillis);
      } catch (OffsetOutOfRangeException e) {
        return Optional.empty(); // retention has just deleted it
      }
    }

    /**
     * Returns whether a quota is full. Before the first worker has recorded the homes, it speaks of
     * those that it would record.
     */
    private boolean noteOnState(Handler.Stateful handler, TopicInfo requests, List<String> notes) {
      var stored = new StateReader(topics, handler.name(), cluster, state);
      int possible =
          cluster
              .find(topics.state(handler.name()))
              .map(topic -> Math.min(topic.partitions(), requests.partitions()))
              .orElse(requests.partitions());
      try {
        stored
            .find()
            .orElse(new StateTopic(topics, handler.name(), Uuid.ZERO_UUID, possible))
            .advice(requests.partitions())
            .ifPresent(notes::add);
        SortedSet<Integer> full = stored.homesFullSince(Instant.now().minus(FULL_FOR));
        if (!full.isEmpty()) {
          notes.add(
              "%s has no room for more keys or receipts on partitions %s; the workers' log says which, and what to raise"
                  .formatted(handler.name(), full));
        }
        return !full.isEmpty();
      } catch (CannotRun unreadable) {
        notes.add(String.valueOf(unreadable.getMessage()));
        return false;
      }
    }
  }

  State state(List<TopicPartition> stuck) {
    if (!hasGroup && lag() == 0) {
      return State.NOT_DEPLOYED;
    } else if (unsafe) {
      return State.UNSAFE;
    } else if (workers() == 0) {
      return lag() > 0 ? State.STALLED : State.NO_WORKER;
    } else if (!blockers().isEmpty()) {
      return State.BLOCKED;
    } else if (partitions.stream().map(Partition::id).anyMatch(stuck::contains)) {
      return State.STUCK;
    }
    return full ? State.FULL : State.OK;
  }

  long workers() {
    return threads.keySet().stream().map(ThreadIds::worker).distinct().count();
  }

  /** A version comes from a client id, which for a static member may be that of an older build. */
  List<String> versions() {
    return threads.entrySet().stream()
        .filter(thread -> !thread.getValue().isStatic())
        .map(thread -> thread.getKey().version())
        .toList();
  }

  long lag() {
    return partitions.stream().mapToLong(Partition::lag).sum();
  }

  List<OpenTransaction> blockers() {
    return partitions.stream().flatMap(partition -> partition.blocker().stream()).toList();
  }

  Optional<String> ownerOf(Partition partition) {
    return threads.entrySet().stream()
        .filter(thread -> thread.getValue().partitions().contains(partition.id()))
        .map(thread -> thread.getKey().worker())
        .findAny();
  }
}
