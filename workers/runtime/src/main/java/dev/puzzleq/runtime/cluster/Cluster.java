package dev.puzzleq.runtime.cluster;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * What a worker asks of the cluster. Each call that returns a future returns at once, so that a
 * loop can go on with other work. The future fails with Kafka's exception if no answer comes.
 */
public interface Cluster {
  /** A place in a partition. */
  enum Mark {
    START,
    /** The end for a committed reader, which stops at the oldest open transaction. */
    LAST_STABLE,
    /** The end, with the records of open transactions counted in. */
    HIGH_WATERMARK
  }

  /**
   * Asks about all the topics in one request. A topic's future fails with {@code
   * UnknownTopicOrPartitionException} if there is no such topic.
   */
  Map<String, CompletableFuture<TopicInfo>> describeAll(Set<String> topics);

  CompletableFuture<Map<TopicPartition, Long>> offsetsOf(
      Mark mark, Collection<TopicPartition> partitions);

  /**
   * A group's offsets, with 0 where it has none.
   *
   * @param stable leaves a partition out while an open transaction may still commit an offset for
   *     it
   */
  CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> groupOffsets(
      String group, Collection<TopicPartition> partitions, boolean stable);

  /** The transaction whose first record is at that offset, if it is still open. */
  CompletableFuture<Optional<OpenTransaction>> transactionAt(TopicPartition partition, long offset);

  CompletableFuture<Group> group(String group);

  /** The transactional ids that have a transaction under way. */
  CompletableFuture<Set<String>> openTransactions();

  /** Aborts the open transactions of these transactional ids, and fences their producers. */
  CompletableFuture<?> fence(Set<String> transactionalIds);

  default CompletableFuture<TopicInfo> describeLater(String topic) {
    return requireNonNull(describeAll(Set.of(topic)).get(topic));
  }

  /** Those of the topics that exist. */
  default List<TopicInfo> findAll(Collection<String> topics) {
    var found = new ArrayList<TopicInfo>();
    for (CompletableFuture<TopicInfo> topic : describeAll(Set.copyOf(topics)).values()) {
      try {
        found.add(Failures.await(topic));
      } catch (UnknownTopicOrPartitionException absent) {
        // It is left out.
      }
    }
    return found;
  }

  default TopicInfo describe(String topic) {
    return Failures.await(describeLater(topic));
  }

  /** Empty if there is no such topic. */
  default Optional<TopicInfo> find(String topic) {
    return findAll(List.of(topic)).stream().findAny();
  }

  default CompletableFuture<Long> offsetLater(Mark mark, TopicPartition partition) {
    return offsetsOf(mark, List.of(partition)).thenApply(all -> requireNonNull(all.get(partition)));
  }

  default long offsetOf(Mark mark, TopicPartition partition) {
    return Failures.await(offsetLater(mark, partition));
  }
}
