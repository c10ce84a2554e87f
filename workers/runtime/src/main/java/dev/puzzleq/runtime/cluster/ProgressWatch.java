package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Times the partitions of one request topic that get nowhere, whichever worker has them. It goes by
 * the cluster's offsets alone, so it needs to know no cause.
 *
 * <p>A partition is <em>stuck</em> while the group's offset stays below its end. It is also
 * <em>blocked</em> if that is the last stable offset, so that a producer's open transaction is the
 * cause; the consumer's own lag is 0 then.
 */
public final class ProgressWatch {
  private static final Logger LOG = LoggerFactory.getLogger(ProgressWatch.class);

  /** Longer than a takeover, which includes the dead worker's session. */
  public static final Duration STUCK_AFTER = Duration.ofSeconds(15);

  private static final Duration ASK_EVERY = Duration.ofSeconds(4);

  /** A group's offset that is below its partition's end. */
  private record Stall(TopicPartition partition, long offset, boolean blocked) {}

  private record Look(Map<TopicPartition, Long> ends, List<Stall> stalls) {}

  private final Cluster cluster;
  private final Topics topics;
  private final String queue;
  private final LongSupplier clock;
  private final Question<Look> question;

  /** How long each has been seen for. */
  private volatile Map<Stall, Duration> stalls = Map.of();

  private long lookedAt;

  /** The partitions' ends at the last look, if the group had reached them all. */
  private Map<TopicPartition, Long> reached = Map.of();

  public ProgressWatch(Cluster cluster, Topics topics, String queue, LongSupplier clock) {
    this.cluster = cluster;
    this.topics = topics;
    this.queue = queue;
    this.clock = clock;
    question = new Question<>(clock);
  }

  /** Never waits for the cluster. */
  public void look() {
    question.poll(this::ask).ifPresent(this::receive);
  }

  /** Of the partition that has been stuck, or else blocked, for longest. Any thread may ask. */
  public long longestSeconds(boolean blocked) {
    return stalls.entrySet().stream()
        .filter(stall -> !blocked || stall.getKey().blocked())
        .mapToLong(stall -> stall.getValue().toSeconds())
        .max()
        .orElse(0);
  }

  /** The ends come first, or a job that came between two answers would look held back. */
  private CompletableFuture<Look> ask() {
    Map<TopicPartition, Long> before = reached;
    return cluster
        .describeLater(topics.requests(queue))
        .thenCompose(topic -> cluster.offsetsOf(Cluster.Mark.HIGH_WATERMARK, topic.allPartitions()))
        .thenCompose(
            ends ->
                ends.equals(before)
                    ? CompletableFuture.completedFuture(new Look(ends, List.of()))
                    : askWhatIsBelow(ends).thenApply(found -> new Look(ends, found)));
  }

  private CompletableFuture<List<Stall>> askWhatIsBelow(Map<TopicPartition, Long> ends) {
    return cluster
        .groupOffsets(topics.group(queue), ends.keySet(), false)
        .thenCombine(
            cluster.offsetsOf(Cluster.Mark.LAST_STABLE, ends.keySet()),
            (group, stable) -> {
              var found = new ArrayList<Stall>();
              group.forEach(
                  (it, at) -> {
                    if (at.offset() < ends.getOrDefault(it, 0L)) {
                      found.add(
                          new Stall(it, at.offset(), at.offset() >= stable.getOrDefault(it, 0L)));
                    }
                  });
              return found;
            });
  }

  private void receive(Look look) {
    List<Stall> found = look.stalls();
    reached = found.isEmpty() ? look.ends() : Map.of();
    question.waitFor(ASK_EVERY);
    long now = clock.getAsLong();
    var lasting = new HashMap<Stall, Duration>();
    for (Stall stall : found) {
      Duration before = stalls.get(stall);
      Duration lasted = before == null ? Duration.ZERO : before.plusNanos(now - lookedAt);
      lasting.put(stall, lasted);
      if (before != null
          && before.compareTo(STUCK_AFTER) < 0
          && lasted.compareTo(STUCK_AFTER) >= 0) {
        log(stall);
      }
    }
    stalls = lasting;
    lookedAt = now;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // with no answer, only the log goes without
  private void log(Stall stall) {
    if (stall.blocked()) {
      cluster
          .transactionAt(stall.partition(), stall.offset())
          .thenAccept(open -> open.ifPresent(it -> LOG.warn("{}", it.advice())));
    } else {
      LOG.warn(
          "jobs wait on {}, which has not got past offset {} for {} s; `puzzleq status --partitions` names its owner, whose log says why",
          stall.partition(),
          stall.offset(),
          STUCK_AFTER.toSeconds());
    }
  }
}
