package dev.puzzleq.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Group;
import dev.puzzleq.runtime.cluster.OpenTransaction;
import dev.puzzleq.runtime.cluster.PartitionScan;
import dev.puzzleq.runtime.cluster.ProgressWatch;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.StateReader;
import dev.puzzleq.runtime.state.StateTopic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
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

/** One puzzle as the cluster sees it. Lag is in offsets, which transaction markers use up too. */
final class PuzzleStatus {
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

  final String puzzle;
  final List<Partition> partitions = new ArrayList<>();

  /** What an operator should know of the puzzle's topics. */
  final List<String> notes = new ArrayList<>();

  private final Cluster cluster;
  private final Topics topics;
  private final Duration timeout;
  private final Consumer<byte[], byte[]> jobs;

  /** The workers' threads, each as its member of a group. Other members are left out. */
  private final Map<ThreadIds, Group.Member> threads = new HashMap<>();

  /** A worker has run the puzzle. Kafka forgets a group some days after its last one. */
  private boolean hasGroup;

  private boolean unsafe;
  private boolean full;

  /** The reader of jobs must see the records of open transactions too. */
  PuzzleStatus(
      Handler handler, Connection connection, Consumer<byte[], byte[]> jobs, Duration timeout) {
    this.jobs = jobs;
    this.timeout = timeout;
    puzzle = handler.name();
    cluster = connection.cluster();
    topics = connection.topics();
    TopicInfo requests = cluster.find(topics.requests(puzzle)).orElse(null);
    if (requests == null) {
      return;
    }
    for (TopicPlan plan : TopicPlan.all(topics, List.of(handler))) {
      cluster.find(plan.name()).flatMap(plan::danger).ifPresent(notes::add);
    }
    unsafe = !notes.isEmpty();
    if (handler instanceof Handler.Stateful) {
      readState(connection, requests);
    }
    for (String queue : handler.queues()) {
      readGroup(queue);
      cluster
          .find(topics.requests(queue))
          .ifPresent(it -> readPartitions(queue, it.allPartitions()));
    }
  }

  /** Before the first worker has recorded the homes, this speaks of those that it would record. */
  private void readState(Connection connection, TopicInfo requests) {
    int possible =
        cluster
            .find(topics.state(puzzle))
            .map(topic -> Math.min(topic.partitions(), requests.partitions()))
            .orElse(requests.partitions());
    try (var reader = connection.reader("read_committed", 200)) {
      var stored = new StateReader(topics, puzzle, cluster, reader);
      stored
          .find()
          .orElse(new StateTopic(topics, puzzle, Uuid.ZERO_UUID, possible))
          .advice(requests.partitions())
          .ifPresent(notes::add);
      SortedSet<Integer> homes = stored.homesFullSince(Instant.now().minus(FULL_FOR));
      full = !homes.isEmpty();
      if (full) {
        notes.add(
            "%s has no room for more keys or receipts on partitions %s; the workers' log says which, and what to raise"
                .formatted(puzzle, homes));
      }
    } catch (CannotRun unreadable) {
      notes.add(String.valueOf(unreadable.getMessage()));
    }
  }

  private void readGroup(String queue) {
    try {
      for (Group.Member member : Failures.await(cluster.group(topics.group(queue))).members()) {
        ThreadIds.of(topics, member).ifPresent(ids -> threads.put(ids, member));
      }
      hasGroup = true;
    } catch (GroupIdNotFoundException e) {
      // No worker has run this queue.
    }
  }

  private void readPartitions(String queue, List<TopicPartition> ids) {
    var committed = Failures.await(cluster.groupOffsets(topics.group(queue), ids, false));
    var starts = Failures.await(cluster.offsetsOf(Cluster.Mark.START, ids));
    var ends = Failures.await(cluster.offsetsOf(Cluster.Mark.HIGH_WATERMARK, ids));
    var stableEnds = Failures.await(cluster.offsetsOf(Cluster.Mark.LAST_STABLE, ids));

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

  /** Watches the partitions that have jobs and workers, and returns those that never move. */
  static List<TopicPartition> stuckAmong(List<PuzzleStatus> puzzles) {
    var still = new LinkedHashMap<Partition, PuzzleStatus>();
    puzzles.stream()
        .filter(puzzle -> puzzle.workers() > 0 && puzzle.blockers().isEmpty())
        .forEach(puzzle -> puzzle.partitions.forEach(partition -> still.put(partition, puzzle)));
    long end = System.nanoTime() + ProgressWatch.STUCK_AFTER.toNanos();
    still.keySet().removeIf(partition -> partition.lag() == 0);
    while (!still.isEmpty() && end - System.nanoTime() > 0) {
      LockSupport.parkNanos(LOOK_EVERY.toNanos());
      still.entrySet().removeIf(each -> each.getValue().hasMoved(each.getKey()));
    }
    return still.keySet().stream().map(Partition::id).toList();
  }

  private boolean hasMoved(Partition partition) {
    var offsets =
        cluster.groupOffsets(topics.group(partition.queue()), List.of(partition.id()), false);
    return requireNonNull(Failures.await(offsets).get(partition.id())).offset() > partition.next();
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
