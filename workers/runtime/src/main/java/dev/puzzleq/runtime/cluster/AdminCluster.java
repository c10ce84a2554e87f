package dev.puzzleq.runtime.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.internal.Failures;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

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
                  .thenCompose(topic -> settings(config).thenApply(found -> info(topic, found)))
                  .exceptionallyCompose(
                      failure -> CompletableFuture.failedFuture(naming(name, failure))));
        });
    return answers;
  }

  private static TopicInfo info(TopicDescription topic, Map<String, String> settings) {
    int replicas =
        topic.partitions().stream().mapToInt(each -> each.replicas().size()).min().orElse(0);
    List<Integer> leaders =
        topic.partitions().stream().map(it -> it.leader() == null ? -1 : it.leader().id()).toList();
    return new TopicInfo(topic.name(), topic.topicId(), leaders, replicas, settings);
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
  public CompletableFuture<Map<TopicPartition, Long>> offsetsOf(
      Mark mark, Collection<TopicPartition> partitions) {
    var wanted = new HashMap<TopicPartition, OffsetSpec>();
    partitions.forEach(
        each -> wanted.put(each, mark == Mark.START ? OffsetSpec.earliest() : OffsetSpec.latest()));
    var isolation =
        mark == Mark.LAST_STABLE ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED;
    return future(admin.listOffsets(wanted, new ListOffsetsOptions(isolation)).all())
        .thenApply(found -> mapValues(found, each -> each.offset()));
  }

  /** The admin client leaves out a partition with a pending offset, and gives null for none. */
  @Override
  public CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> groupOffsets(
      String group, Collection<TopicPartition> partitions, boolean stable) {
    var wanted = Map.of(group, new ListConsumerGroupOffsetsSpec().topicPartitions(partitions));
    var options = new ListConsumerGroupOffsetsOptions().requireStable(stable);
    var none = new OffsetAndMetadata(0);
    return future(admin.listConsumerGroupOffsets(wanted, options).partitionsToOffsetAndMetadata())
        .thenApply(offsets -> mapValues(offsets, offset -> requireNonNullElse(offset, none)));
  }

  /** Counts the brokers that are down too, where the cluster can tell: from Kafka 4.0 on. */
  public int brokers() {
    var all = new DescribeClusterOptions().includeFencedBrokers(true);
    try {
      return Failures.await(admin.describeCluster(all).nodes()).size();
    } catch (UnsupportedVersionException e) {
      return Failures.await(admin.describeCluster().nodes()).size();
    }
  }

  public String id() {
    return String.valueOf(Failures.await(admin.describeCluster().clusterId()));
  }

  @Override
  public CompletableFuture<Optional<OpenTransaction>> transactionAt(
      TopicPartition partition, long offset) {
    return future(admin.describeProducers(List.of(partition)).partitionResult(partition))
        .thenCompose(
            found ->
                found.activeProducers().stream()
                    .filter(each -> each.currentTransactionStartOffset().orElse(-1) == offset)
                    .findAny()
                    .map(producer -> transaction(partition, offset, producer.producerId()))
                    .orElse(CompletableFuture.completedFuture(Optional.empty())));
  }

  private CompletableFuture<Optional<OpenTransaction>> transaction(
      TopicPartition partition, long offset, long producerId) {
    var ofProducer = new ListTransactionsOptions().filterProducerIds(List.of(producerId));
    return future(admin.listTransactions(ofProducer).all())
        .thenApply(all -> all.stream().map(TransactionListing::transactionalId).findAny())
        .thenApply(id -> Optional.of(new OpenTransaction(partition, offset, producerId, id)));
  }

  @Override
  public CompletableFuture<Group> group(String group) {
    return future(
            requireNonNull(
                admin.describeConsumerGroups(List.of(group)).describedGroups().get(group)))
        .thenApply(
            found -> {
              if (found.groupState() == GroupState.DEAD) { // how brokers before 4.0 say so
                throw new GroupIdNotFoundException("there is no group " + group);
              }
              return new Group(
                  found.groupState() == GroupState.STABLE,
                  found.members().stream().map(AdminCluster::member).toList());
            });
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

  /**
   * An ordinary future. Kafka's own, and all that is derived from it, cannot be given a timeout.
   */
  private static <T> CompletableFuture<T> future(KafkaFuture<T> call) {
    return CompletableFuture.completedFuture(null).thenCompose(unused -> call.toCompletionStage());
  }

  private static <A, B> Map<TopicPartition, B> mapValues(
      Map<TopicPartition, A> values, Function<A, B> change) {
    var changed = new HashMap<TopicPartition, B>();
    values.forEach((partition, value) -> changed.put(partition, change.apply(value)));
    return changed;
  }
}
