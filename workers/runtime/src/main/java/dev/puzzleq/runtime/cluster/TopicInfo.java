package dev.puzzleq.runtime.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** A topic as the cluster describes it. The config is empty if an ACL forbids reading it. */
public record TopicInfo(String name, Uuid id, int partitions, Map<String, String> config) {
  /** The largest record that a worker sends, and the largest that its own topics take. */
  public static final int MAX_RECORD_BYTES = 2 * 1024 * 1024;

  /** Empty if there is no such topic. */
  public static Optional<TopicInfo> find(Admin admin, String name) {
    try {
      return Optional.of(new AdminCluster(admin).describe(name));
    } catch (UnknownTopicOrPartitionException e) {
      return Optional.empty();
    }
  }

  public List<TopicPartition> allPartitions() {
    return IntStream.range(0, partitions).mapToObj(i -> new TopicPartition(name, i)).toList();
  }

  public long number(String setting, long otherwise) {
    String value = config.get(setting);
    return value == null ? otherwise : Long.parseLong(value);
  }

  public int maxRecordBytes() {
    long stored = number(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, MAX_RECORD_BYTES);
    long unpacked = number(TopicConfig.MAX_DECOMPRESSED_MESSAGE_BYTES_CONFIG, MAX_RECORD_BYTES);
    return (int) Math.min(MAX_RECORD_BYTES, Math.min(stored, unpacked));
  }

  public String cleanupPolicy() {
    return config.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "");
  }

  public boolean compacted() {
    return cleanupPolicy().contains(TopicConfig.CLEANUP_POLICY_COMPACT);
  }
}
