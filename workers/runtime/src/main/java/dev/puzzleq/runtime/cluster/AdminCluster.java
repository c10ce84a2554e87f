package dev.puzzleq.runtime.cluster;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.internal.Failures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks a real cluster. */
public record AdminCluster(Admin admin) implements Cluster {
  @Override
  public Map<String, CompletableFuture<TopicInfo>> describeAll(Set<String> topics) {
    var descriptions = admin.describeTopics(topics).topicNameValues();
    var configs =
        admin
            .describeConfigs(
                topics.stream()
                    .map(name -> new ConfigResource(ConfigResource.Type.TOPIC, name))
                    .toList())
            .values();
    var answers = new HashMap<String, CompletableFuture<TopicInfo>>();
    configs.forEach(
        (resource, config) -> {
          String name = resource.name();
          answers.put(
              name,
              future(requireNonNull(descriptions.get(name)))
                  .thenCompose(
                      topic ->
                          settings(config)
                              .thenApply(
                                  settings ->
                                      new TopicInfo(
                                          name,
                                          topic.topicId(),
                                          topic.partitions().size(),
                                          settings)))
                  .exceptionallyCompose(
                      failure -> CompletableFuture.failedFuture(naming(name, failure))));
        });
    return answers;
  }

  /** Empty if an ACL hides the settings. */
  private static CompletableFuture<Map<String, String>> settings(KafkaFuture<Config> config) {
    return future(config)
        .thenApply(
            found ->
                found.entries().stream()
                    .filter(entry -> entry.value() != null)
                    .collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value)))
        .exceptionallyCompose(
            failure ->
                Failures.has(failure, TopicAuthorizationException.class)
                    ? CompletableFuture.completedFuture(Map.of())
                    : CompletableFuture.failedFuture(failure));
  }

  /** Kafka's own messages do not say which topic they are about. */
  private static Throwable naming(String topic, Throwable failure) {
    if (Failures.has(failure, UnknownTopicOrPartitionException.class)) {
      return new UnknownTopicOrPartitionException("the topic " + topic + " does not exist");
    }
    return Failures.has(failure, TopicAuthorizationException.class)
        ? new TopicAuthorizationException(Set.of(topic))
        : failure;
  }

  @Override
  public CompletableFuture<Map<TopicPartition, Long>> highWatermarks(
      Set<TopicPartition> partitions) {
    var latest = new HashMap<TopicPartition, OffsetSpec>();
    partitions.forEach(partition -> latest.put(partition, OffsetSpec.latest()));
    return future(
            admin
                .listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_UNCOMMITTED))
                .all())
        .thenApply(ends -> mapValues(ends, end -> end.offset()));
  }

  /** The admin client leaves out a partition with a pending offset, and gives null for none. */
  @Override
  public CompletableFuture<Map<TopicPartition, Long>> offsets(
      String group, Set<TopicPartition> partitions) {
    var wanted = Map.of(group, new ListConsumerGroupOffsetsSpec().topicPartitions(partitions));
    var stable = new ListConsumerGroupOffsetsOptions().requireStable(true);
    return future(admin.listConsumerGroupOffsets(wanted, stable).partitionsToOffsetAndMetadata())
        .thenApply(offsets -> mapValues(offsets, offset -> offset == null ? 0L : offset.offset()));
  }

  @Override
  public CompletableFuture<Group> group(String group) {
    return future(
            requireNonNull(
                admin.describeConsumerGroups(List.of(group)).describedGroups().get(group)))
        .thenApply(
            found ->
                new Group(
                    found.groupState() == GroupState.STABLE,
                    found.members().stream().map(AdminCluster::member).toList()));
  }

  private static Group.Member member(MemberDescription member) {
    return new Group.Member(
        member.consumerId(), member.clientId(), member.assignment().topicPartitions());
  }

  @Override
  public CompletableFuture<Set<String>> openTransactions() {
    var ongoing = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
    return future(admin.listTransactions(ongoing).all())
        .thenApply(
            all ->
                all.stream().map(TransactionListing::transactionalId).collect(Collectors.toSet()));
  }

  @Override
  public CompletableFuture<?> fence(Set<String> transactionalIds) {
    return future(admin.fenceProducers(transactionalIds).all());
  }

  private static <T> CompletableFuture<T> future(KafkaFuture<T> call) {
    return call.toCompletionStage().toCompletableFuture();
  }

  private static <T> Map<TopicPartition, Long> mapValues(
      Map<TopicPartition, T> values, ToLongFunction<T> offset) {
    var offsets = new HashMap<TopicPartition, Long>();
    values.forEach((partition, value) -> offsets.put(partition, offset.applyAsLong(value)));
    return offsets;
  }
}
