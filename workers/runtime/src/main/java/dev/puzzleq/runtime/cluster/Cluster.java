package dev.puzzleq.runtime.cluster;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;

/**
 * What a loop asks of the cluster. Each call returns at once, so that the loop can go on with other
 * work, and its future fails with Kafka's exception if no answer comes.
 */
public interface Cluster {
  /**
   * Asks about all the topics in one request. A topic's future fails with {@code
   * UnknownTopicOrPartitionException} if there is no such topic.
   */
  Map<String, CompletableFuture<TopicInfo>> describeAll(Set<String> topics);

  /** The ends of partitions, with the records of open transactions counted in. */
  CompletableFuture<Map<TopicPartition, Long>> highWatermarks(Set<TopicPartition> partitions);

  /**
   * A group's offsets, with 0 where it has none. A partition is left out while an open transaction
   * may still commit an offset for it.
   */
  CompletableFuture<Map<TopicPartition, Long>> offsets(
      String group, Set<TopicPartition> partitions);

  CompletableFuture<Group> group(String group);

  /** The transactional ids that have a transaction under way. */
  CompletableFuture<Set<String>> openTransactions();

  /** Aborts the open transactions of these transactional ids, and fences their producers. */
  CompletableFuture<?> fence(Set<String> transactionalIds);

  /** Waits for {@link #describeAll}. */
  default TopicInfo describe(String topic) {
    return Failures.await(describeLater(topic));
  }

  default CompletableFuture<TopicInfo> describeLater(String topic) {
    return requireNonNull(describeAll(Set.of(topic)).get(topic));
  }

  /** Waits for {@link #highWatermarks}. */
  default long highWatermark(TopicPartition partition) {
    return requireNonNull(Failures.await(highWatermarks(Set.of(partition))).get(partition));
  }
}
