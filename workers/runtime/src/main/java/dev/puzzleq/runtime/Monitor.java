package dev.puzzleq.runtime;

import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.OpenTransaction;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.state.StateTopic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches for what the loops cannot see for themselves, and never blocks:
 *
 * <ul>
 *   <li>a loop that is stuck, has lost touch with Kafka, or waits for sends to a topic that is
 *       gone;
 *   <li>a state topic that is deleted while no job comes;
 *   <li>jobs that wait behind a producer's open transaction. A committed reader's lag ends at the
 *       last stable offset, so it is 0 while they wait.
 * </ul>
 */
final class Monitor {
  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

  static final Duration TICK = Duration.ofMillis(100);

  private static final int TICKS_A_SECOND = 10;
  private static final int NOT_LIVE_AFTER_SECONDS = 60;
  private static final int EXIT_AFTER_SECONDS = 120;

  /** A broker that lags behind the controller can miss a new topic for a moment. */
  private static final int MISSES_TO_BE_SURE = 3;

  private static final Duration ASK_EVERY = Duration.ofSeconds(4);

  /** A last stable offset that has stayed below the partition's end from one check to another. */
  private record Stall(long offset, long firstSeen, long lastSeen) {
    Duration age() {
      return Duration.ofNanos(lastSeen - firstSeen);
    }

    boolean blocks() {
      return age().compareTo(OpenTransaction.BLOCKS_AFTER) >= 0;
    }
  }

  private final AdminCluster cluster;
  private final List<LoopThread> loops;
  private final List<String> requestTopics;
  private final List<StateTopic> states;
  private final Question<List<StateTopic>> missingStates = new Question<>(System::nanoTime);
  private final Question<Map<TopicPartition, Long>> heldBack = new Question<>(System::nanoTime);
  private volatile Map<TopicPartition, Stall> stalls = Map.of();
  private long ticks;
  private int misses;

  Monitor(
      AdminCluster cluster,
      List<LoopThread> loops,
      List<String> requestTopics,
      List<StateTopic> states) {
    this.cluster = cluster;
    this.loops = loops;
    this.requestTopics = requestTopics;
    this.states = states;
  }

  /** Throws if the worker has to stop. */
  void tick() {
    boolean newSecond = ++ticks % TICKS_A_SECOND == 0;
    for (LoopThread loop : loops) {
      loop.watchSends();
      if (newSecond) {
        loop.watch(cluster);
      }
      if (loop.stillSeconds() >= EXIT_AFTER_SECONDS) {
        throw new IllegalStateException(
            loop.name() + " has been stuck for " + EXIT_AFTER_SECONDS + " s");
      }
    }
    missingStates.poll(this::askForMissingStates).ifPresent(this::countMisses);
    heldBack.poll(this::askWhatIsHeldBack).ifPresent(this::noteStalls);
  }

  boolean isLive() {
    return loops.stream().allMatch(loop -> loop.stillSeconds() < NOT_LIVE_AFTER_SECONDS);
  }

  boolean isReady() {
    return loops.stream().allMatch(LoopThread::isReady);
  }

  long longestStallSeconds(List<String> topics) {
    return stalls.entrySet().stream()
        .filter(stall -> topics.contains(stall.getKey().topic()))
        .mapToLong(stall -> stall.getValue().age().toSeconds())
        .max()
        .orElse(0);
  }

  /** A topic that was made again is missing too: only its id shows that the records are gone. */
  private CompletableFuture<List<StateTopic>> askForMissingStates() {
    return cluster
        .describeExisting(states.stream().map(StateTopic::name).toList())
        .thenApply(
            found ->
                states.stream()
                    .filter(state -> found.stream().noneMatch(it -> it.id().equals(state.id())))
                    .toList());
  }

  private void countMisses(List<StateTopic> missing) {
    missingStates.waitFor(missing.isEmpty() ? ASK_EVERY : ASK_EVERY.dividedBy(4));
    misses = missing.isEmpty() ? 0 : misses + 1;
    if (misses >= MISSES_TO_BE_SURE) {
      throw missing.get(0).deleted();
    }
  }

  /** The last stable offsets that are below their partition's end. */
  private CompletableFuture<Map<TopicPartition, Long>> askWhatIsHeldBack() {
    // The ends come first, or a job that came between the two answers would look held back.
    return cluster
        .describeExisting(requestTopics)
        .thenApply(topics -> topics.stream().flatMap(it -> it.allPartitions().stream()).toList())
        .thenCompose(partitions -> cluster.offsetsOf(Cluster.Mark.HIGH_WATERMARK, partitions))
        .thenCompose(
            ends ->
                cluster
                    .offsetsOf(Cluster.Mark.LAST_STABLE, ends.keySet())
                    .thenApply(
                        stable -> {
                          var held = new HashMap<>(stable);
                          ends.forEach(
                              (partition, end) ->
                                  held.computeIfPresent(
                                      partition, (same, offset) -> offset < end ? offset : null));
                          return held;
                        }));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // with no answer, only the log goes without
  private void noteStalls(Map<TopicPartition, Long> held) {
    heldBack.waitFor(held.isEmpty() ? ASK_EVERY : ASK_EVERY.dividedBy(4));
    long now = System.nanoTime();
    var found = new HashMap<TopicPartition, Stall>();
    held.forEach(
        (partition, offset) -> {
          Stall known = stalls.get(partition);
          if (known == null || known.offset() != offset) {
            known = new Stall(offset, now, now);
          }
          var stall = new Stall(offset, known.firstSeen(), now);
          found.put(partition, stall);
          if (stall.blocks() && !known.blocks()) {
            cluster
                .transactionAt(partition, offset)
                .thenAccept(open -> open.ifPresent(it -> LOG.warn("{}", it.advice())));
          }
        });
    stalls = found;
  }
}
