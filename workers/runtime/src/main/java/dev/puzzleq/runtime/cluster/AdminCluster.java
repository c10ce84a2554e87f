package dev.puzzleq.runtime.cluster;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks a real cluster. */
public record AdminCluster(Admin admin) implements Cluster {
  @Override
  public TopicInfo describe(String topic) {
    TopicDescription description;
    try {
      description =
          requireNonNull(
              Failures.await(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic));
    } catch (UnknownTopicOrPartitionException e) {
      throw new UnknownTopicOrPartitionException("the topic " + topic + " does not exist");
    } catch (TopicAuthorizationException e) {
      throw new TopicAuthorizationException(Set.of(topic));
    }
    return new TopicInfo(
        topic, description.topicId(), description.partitions().size(), config(topic));
  }

  private Map<String, String> config(String topic) {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try {
      return Failures.await(admin.describeConfigs(List.of(resource)).all()).values().stream()
          .flatMap(config -> config.entries().stream())
          .filter(entry -> entry.value() != null)
          .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
    } catch (TopicAuthorizationException e) {
      return Map.of();
    }
  }

  @Override
  public long highWatermark(TopicPartition partition) {
    var uncommitted = new ListOffsetsOptions(IsolationLevel.READ_UNCOMMITTED);
    ListOffsetsResult ends = admin.listOffsets(Map.of(partition, OffsetSpec.latest()), uncommitted);
    return Failures.await(ends.partitionResult(partition)).offset();
  }

  @Override
  public boolean isMember(ConsumerGroupMetadata member) {
    return Failures.await(admin.describeConsumerGroups(List.of(member.groupId())).all())
        .values()
        .stream()
        .flatMap(group -> group.members().stream())
        .anyMatch(known -> known.consumerId().equals(member.memberId()));
  }
}
