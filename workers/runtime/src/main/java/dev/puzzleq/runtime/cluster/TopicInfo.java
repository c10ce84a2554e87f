package dev.puzzleq.runtime.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;

/**
 * A topic as the cluster describes it.
 *
 * @param leaders the broker's id for each partition, or -1 where there is none
 * @param replicas of the partition that has fewest
 * @param config empty if an ACL forbids reading it
 */
public record TopicInfo(
    String name, Uuid id, List<Integer> leaders, int replicas, Map<String, String> config) {
  /** The largest record that a worker sends, and the largest that its own topics take. */
  public static final int MAX_RECORD_BYTES = 2 * 1024 * 1024;

  /** With three replicas, two in sync, a topic survives a broker's loss and stays writable. */
  static final int SAFE_REPLICAS = 3;

  static final int SAFE_IN_SYNC = 2;

  /** What to do if the loss of one of so many brokers could take committed records with it. */
  public Optional<String> replicationAdvice(int brokers) {
    int wanted = Math.min(SAFE_REPLICAS, brokers);
    String risk = "%s has %s, so it can lose records with one broker; %s";
    if (replicas < wanted) {
      return Optional.of(
          risk.formatted(
              name,
              replicas == 1 ? "1 replica" : replicas + " replicas",
              "give it " + wanted + " with kafka-reassign-partitions.sh"));
    }
    String inSync = TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
    return replicas >= SAFE_REPLICAS && number(inSync, SAFE_IN_SYNC) < SAFE_IN_SYNC
        ? Optional.of(risk.formatted(name, inSync + "=1", "set it to 2 with kafka-configs.sh"))
        : Optional.empty();
  }

  public int partitions() {
    return leaders.size();
  }

  public List<TopicPartition> allPartitions() {
    return IntStream.range(0, partitions()).mapToObj(i -> new TopicPartition(name, i)).toList();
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
