package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Times the partitions of one request topic that get nowhere, whichever worker has them. It goes by
 * the cluster's offsets alone, so it needs to know no cause.
 *
 * <p>A partition is <em>stuck</em> while the group's offset stays below its end. It is
 * <em>blocked</em> while its last stable offset does, behind a producer's open transaction; the
 * consumer's own lag is 0 then.
 */
public final class ProgressWatch {
  private static final Logger LOG = LoggerFactory.getLogger(ProgressWatch.class);

  /** Longer than a takeover, which includes the dead worker's session. */
  public static final Duration STUCK_AFTER = Duration.ofSeconds(15);

  private static final Duration ASK_EVERY = Duration.ofSeconds(4);

  /** An offset that has stayed below its partition's end since it was first seen there. */
  private record Stall(long offset, long firstSeen, long lastSeen) {
    boolean reaches(Duration limit) {
      return lastSeen - firstSeen >= limit.toNanos();
    }
  }

  /** The offsets, of the group and last stable, that are below their partition's end. */
  private record Behind(Map<TopicPartition, Long> group, Map<TopicPartition, Long> stable) {}

  private final Cluster cluster;
  private final Topics topics;
  private final String queue;
  private final LongSupplier clock;
  private final Question<Behind> question;
  private final Map<TopicPartition, Stall> stuck = new ConcurrentHashMap<>();
  private final Map<TopicPartition, Stall> blocked = new ConcurrentHashMap<>();

  public ProgressWatch(Cluster cluster, Topics topics, String queue, LongSupplier clock) {
    this.cluster = cluster;
    this.topics = topics;
    this.queue = queue;
    this.clock = clock;
    question = new Question<>(clock);
  }

  /** Never waits for the cluster. */
  public void look() {
    question
        .poll(this::ask)
        .ifPresent(
            behind -> {
              question.waitFor(ASK_EVERY);
              update(blocked, behind.stable(), OpenTransaction.BLOCKS_AFTER, this::logBlocked);
              update(stuck, behind.group(), STUCK_AFTER, this::logStuck);
            });
  }

  /** Of the partition that has been stuck longest. Any thread may ask. */
  public long stuckSeconds() {
    return longestSeconds(stuck);
  }

  public long blockedSeconds() {
    return longestSeconds(blocked);
  }

  private static long longestSeconds(Map<TopicPartition, Stall> stalls) {
    long nanos =
        stalls.values().stream().mapToLong(it -> it.lastSeen - it.firstSeen).max().orElse(0);
    return Duration.ofNanos(nanos).toSeconds();
  }

  /** The ends come first, or a job that came between two answers would look held back. */
  private CompletableFuture<Behind> ask() {
    return cluster
        .describeLater(topics.requests(queue))
        .thenCompose(topic -> cluster.offsetsOf(Cluster.Mark.HIGH_WATERMARK, topic.allPartitions()))
        .thenCompose(
            ends ->
                cluster
                    .lastOffsets(topics.group(queue), ends.keySet())
                    .thenApply(all -> below(ends, AdminCluster.mapValues(all, it -> it.offset())))
                    .thenCompose(
                        group ->
                            cluster
                                .offsetsOf(Cluster.Mark.LAST_STABLE, group.keySet())
                                .thenApply(stable -> new Behind(group, below(ends, stable)))));
  }

  private static Map<TopicPartition, Long> below(
      Map<TopicPartition, Long> ends, Map<TopicPartition, Long> offsets) {
    var behind = new HashMap<>(offsets);
    behind.entrySet().removeIf(it -> it.getValue() >= ends.getOrDefault(it.getKey(), 0L));
    return behind;
  }

  private void update(
      Map<TopicPartition, Stall> stalls,
      Map<TopicPartition, Long> offsets,
      Duration limit,
      BiConsumer<TopicPartition, Long> pastTheLimit) {
    long now = clock.getAsLong();
    stalls
        .entrySet()
        .removeIf(it -> offsets.getOrDefault(it.getKey(), -1L) != it.getValue().offset);
    offsets.forEach(
        (partition, offset) -> {
          Stall before = stalls.getOrDefault(partition, new Stall(offset, now, now));
          var stall = new Stall(offset, before.firstSeen, now);
          stalls.put(partition, stall);
          if (stall.reaches(limit) && !before.reaches(limit)) {
            pastTheLimit.accept(partition, offset);
          }
        });
  }

  private void logStuck(TopicPartition partition, long offset) {
    if (!blocked.containsKey(partition)) {
      LOG.warn(
          "jobs wait on {}, which has not got past offset {} for {} s; `puzzleq status --partitions` names its owner, whose log says why",
          partition,
          offset,
          STUCK_AFTER.toSeconds());
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // with no answer, only the log goes without
  private void logBlocked(TopicPartition partition, long offset) {
    cluster
        .transactionAt(partition, offset)
        .thenAccept(open -> open.ifPresent(it -> LOG.warn("{}", it.advice())));
  }
}
