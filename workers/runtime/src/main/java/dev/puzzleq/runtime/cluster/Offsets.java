package dev.puzzleq.runtime.cluster;

import static java.util.stream.Collectors.toMap;

import dev.puzzleq.contracts.internal.Failures;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Asks the cluster where partitions start and end, and how far a group has come. */
public record Offsets(Admin admin) {
  public Map<TopicPartition, Long> starts(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** The ends, with the records of open transactions counted in. */
  public Map<TopicPartition, Long> highWatermarks(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** The ends for a committed reader, which stops at the oldest open transaction. */
  public Map<TopicPartition, Long> lastStable(Collection<TopicPartition> partitions) {
    return list(partitions, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  /** Empty if there is no such group. */
  public Map<TopicPartition, OffsetAndMetadata> committed(String group) {
    return Failures.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .entrySet()
        .stream()
        .filter(offset -> offset.getValue() != null)
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private Map<TopicPartition, Long> list(
      Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
    var wanted = partitions.stream().collect(toMap(partition -> partition, unused -> which));
    return Failures.await(admin.listOffsets(wanted, new ListOffsetsOptions(isolation)).all())
        .entrySet()
        .stream()
        .collect(toMap(Map.Entry::getKey, found -> found.getValue().offset()));
  }
}
