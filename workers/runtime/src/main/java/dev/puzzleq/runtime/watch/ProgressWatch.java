package dev.puzzleq.runtime.watch;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.OpenTransaction;
import dev.puzzleq.runtime.cluster.Question;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Times the request partitions that get nowhere, whichever worker has them. It goes by the
 * cluster's offsets alone, so it needs to know no cause.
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

  /** The offsets, of the group and last stable, that are below their partition's end. */
  private record Behind(Map<TopicPartition, Long> group, Map<TopicPartition, Long> stable) {}

  private final Cluster cluster;
  private final Topics topics;
  private final List<String> queues;
  private final TopicWatch known;
  private final LongSupplier clock;
  private final Question<Behind> question;
  private final Stalls stuck = new Stalls(STUCK_AFTER, this::logStuck);
  private final Stalls blocked = new Stalls(OpenTransaction.BLOCKS_AFTER, this::logBlocked);

  /** As last heard. A group that had reached all its ends is asked again only once one moves. */
  private final Map<TopicPartition, Long> groupOffsets = new ConcurrentHashMap<>();

  public ProgressWatch(
      Cluster cluster, Topics topics, List<String> queues, TopicWatch known, LongSupplier clock) {
    this.cluster = cluster;
    this.topics = topics;
    this.queues = queues;
    this.known = known;
    this.clock = clock;
    question = new Question<>(clock);
  }

  public void look() {
    question
        .poll(this::ask)
        .ifPresent(
            behind -> {
              question.waitFor(ASK_EVERY);
              blocked.update(behind.stable());
              stuck.update(behind.group());
            });
  }

  /** Of the partition of these queues that has been stuck longest. Any thread may ask. */
  public long stuckSeconds(List<String> of) {
    return stuck.longestSeconds(of);
  }

  public long blockedSeconds(List<String> of) {
    return blocked.longestSeconds(of);
  }

  /** The ends come first, or a job that came between two answers would look held back. */
  private CompletableFuture<Behind> ask() {
    var partitions = new HashMap<String, List<TopicPartition>>();
    queues.forEach(
        queue -> partitions.put(topics.group(queue), known.partitionsOf(topics.requests(queue))));
    return cluster
        .offsetsOf(
            Cluster.Mark.HIGH_WATERMARK,
            partitions.values().stream().flatMap(List::stream).toList())
        .thenCompose(
            ends ->
                CompletableFuture.allOf(
                        partitions.entrySet().stream()
                            .map(group -> refresh(group.getKey(), group.getValue(), ends))
                            .toArray(CompletableFuture<?>[]::new))
                    .thenApply(done -> below(ends, groupOffsets))
                    .thenCompose(
                        group ->
                            cluster
                                .offsetsOf(Cluster.Mark.LAST_STABLE, group.keySet())
                                .thenApply(stable -> new Behind(group, below(ends, stable)))));
  }

  private CompletableFuture<?> refresh(
      String group, List<TopicPartition> partitions, Map<TopicPartition, Long> ends) {
    if (partitions.stream()
        .allMatch(it -> groupOffsets.getOrDefault(it, 0L).equals(ends.get(it)))) {
      return CompletableFuture.completedFuture(true);
    }
    return cluster
        .lastOffsets(group, partitions)
        .thenAccept(found -> found.forEach((it, offset) -> groupOffsets.put(it, offset.offset())));
  }

  private static Map<TopicPartition, Long> below(
      Map<TopicPartition, Long> ends, Map<TopicPartition, Long> offsets) {
    var behind = new HashMap<>(offsets);
    behind.entrySet().removeIf(it -> it.getValue() >= ends.getOrDefault(it.getKey(), 0L));
    return behind;
  }

  private void logStuck(TopicPartition partition, long offset) {
    if (!blocked.stalls.containsKey(partition)) {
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

  /** Offsets that have stayed where they are from one look to another. */
  private final class Stalls {
    private record Stall(long offset, long firstSeen, long lastSeen) {
      long nanos() {
        return lastSeen - firstSeen;
      }
    }

    private final long limitNanos;
    private final BiConsumer<TopicPartition, Long> pastTheLimit;
    private volatile Map<TopicPartition, Stall> stalls = Map.of();

    Stalls(Duration limit, BiConsumer<TopicPartition, Long> pastTheLimit) {
      this.limitNanos = limit.toNanos();
      this.pastTheLimit = pastTheLimit;
    }

    void update(Map<TopicPartition, Long> offsets) {
      long now = clock.getAsLong();
      var found = new HashMap<TopicPartition, Stall>();
      offsets.forEach(
          (partition, offset) -> {
            Stall before = stalls.get(partition);
            if (before == null || before.offset() != offset) {
              before = new Stall(offset, now, now);
            }
            var stall = new Stall(offset, before.firstSeen(), now);
            found.put(partition, stall);
            if (stall.nanos() >= limitNanos && before.nanos() < limitNanos) {
              pastTheLimit.accept(partition, offset);
            }
          });
      stalls = found;
    }

    long longestSeconds(Collection<String> of) {
      List<String> requests = of.stream().map(topics::requests).toList();
      return stalls.entrySet().stream()
          .filter(stall -> requests.contains(stall.getKey().topic()))
          .mapToLong(stall -> Duration.ofNanos(stall.getValue().nanos()).toSeconds())
          .max()
          .orElse(0);
    }
  }
}
