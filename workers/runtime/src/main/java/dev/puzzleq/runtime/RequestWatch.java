package dev.puzzleq.runtime;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.Offsets;
import dev.puzzleq.runtime.cluster.OpenTransaction;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices jobs that wait behind a producer's open transaction. The loops cannot: a committed
 * reader's lag ends at the last stable offset, so it is 0 while the jobs wait.
 */
final class RequestWatch {
  private static final Logger LOG = LoggerFactory.getLogger(RequestWatch.class);

  /** A last stable offset that has stayed below the partition's end from one check to another. */
  private record Stall(long offset, long firstSeen, long lastSeen) {
    Duration age() {
      return Duration.ofNanos(lastSeen - firstSeen);
    }

    boolean blocks() {
      return age().compareTo(OpenTransaction.BLOCKS_AFTER) >= 0;
    }
  }

  private final List<String> requestTopics;
  private volatile Map<TopicPartition, Stall> stalls = Map.of();

  RequestWatch(Topics topics, List<String> puzzles, MeterRegistry registry) {
    requestTopics = puzzles.stream().map(topics::requests).toList();
    for (String puzzle : puzzles) {
      Gauge.builder("puzzleq.blocked.seconds", () -> longestStall(topics.requests(puzzle)))
          .description("How long an open transaction has held up jobs on any request partition")
          .tag("puzzle", puzzle)
          .register(registry);
    }
  }

  private long longestStall(String topic) {
    return stalls.entrySet().stream()
        .filter(stall -> stall.getKey().topic().equals(topic))
        .mapToLong(stall -> stall.getValue().age().toSeconds())
        .max()
        .orElse(0);
  }

  void check(Admin admin) {
    List<TopicPartition> partitions = partitions(admin);
    var offsets = new Offsets(admin);
    // In this order, or a job that comes between the two answers would look held up.
    Map<TopicPartition, Long> ends = offsets.highWatermarks(partitions);
    Map<TopicPartition, Long> stable = offsets.lastStable(partitions);
    long now = System.nanoTime();
    Map<TopicPartition, Stall> before = stalls;
    var found = new HashMap<TopicPartition, Stall>();
    stable.forEach(
        (partition, offset) -> {
          if (offset < requireNonNull(ends.get(partition))) {
            Stall known = before.get(partition);
            long since = known != null && known.offset() == offset ? known.firstSeen() : now;
            found.put(partition, new Stall(offset, since, now));
          }
        });
    stalls = found;
    found.forEach(
        (partition, stall) -> {
          if (stall.blocks() && !before.getOrDefault(partition, stall).blocks()) {
            OpenTransaction.at(admin, partition, stall.offset())
                .ifPresent(open -> LOG.warn("{}", open.advice()));
          }
        });
  }

  private List<TopicPartition> partitions(Admin admin) {
    return Failures.await(admin.describeTopics(requestTopics).allTopicNames()).values().stream()
        .flatMap(
            topic ->
                topic.partitions().stream()
                    .map(partition -> new TopicPartition(topic.name(), partition.partition())))
        .toList();
  }
}
