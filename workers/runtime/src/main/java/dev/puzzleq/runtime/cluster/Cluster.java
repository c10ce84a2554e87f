package dev.puzzleq.runtime.cluster;

import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.common.TopicPartition;

/** The questions that a loop asks of the cluster. Each throws Kafka's exception if unanswered. */
public interface Cluster {
  /** Throws {@code UnknownTopicOrPartitionException} if there is no such topic. */
  TopicInfo describe(String topic);

  /** The end of a partition, with the records of open transactions counted in. */
  long highWatermark(TopicPartition partition);

  boolean isMember(ConsumerGroupMetadata member);
}
