package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Group;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The admin side of a {@link FakeKafka}. An answer arrives a while after it was true. */
final class FakeCluster implements Cluster {
  private static final long TIMEOUT = Duration.ofSeconds(10).toNanos();

  private final class Answer<T> extends CompletableFuture<T> {
    private final long askedAt = kafka.now;
    private final long dueAt = askedAt + latency.toNanos();
    private final Runnable delivery;

    Answer(Supplier<T> truth) {
      Runnable outcome;
      try {
        T value = truth.get();
        outcome = () -> complete(value);
      } catch (KafkaException e) {
        outcome = () -> completeExceptionally(e);
      }
      delivery = outcome;
      underWay.add(this);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
      while (!isDone()) {
        kafka.pass(Duration.ofMillis(1));
      }
      return super.get();
    }
  }

  Duration latency = Duration.ofNanos(300_000);
  int describeRequests;
  private final FakeKafka kafka;
  private final List<Answer<?>> underWay = new ArrayList<>();

  FakeCluster(FakeKafka kafka) {
    this.kafka = kafka;
  }

  void deliverAnswers() {
    for (Answer<?> answer : List.copyOf(underWay)) {
      if (!kafka.isFrozen() && kafka.now >= answer.dueAt) {
        answer.delivery.run();
      } else if (kafka.now - answer.askedAt > TIMEOUT) {
        answer.completeExceptionally(new TimeoutException("no answer"));
      }
    }
    underWay.removeIf(Future::isDone);
  }

  @Override
  public Map<String, CompletableFuture<TopicInfo>> describeAll(Set<String> topics) {
    kafka.call("describe");
    describeRequests++;
    return topics.stream()
        .collect(Collectors.toMap(topic -> topic, topic -> new Answer<>(() -> info(topic))));
  }

  private TopicInfo info(String topic) {
    Uuid id = kafka.topics.get(topic);
    if (id == null) {
      throw new UnknownTopicOrPartitionException("the topic " + topic + " does not exist");
    }
    return new TopicInfo(topic, id, FakeKafka.PARTITIONS, Map.of("delete.retention.ms", "3600000"));
  }

  @Override
  public CompletableFuture<Map<TopicPartition, Long>> highWatermarks(
      Set<TopicPartition> partitions) {
    kafka.call("highWatermarks");
    return new Answer<>(
        () ->
            partitions.stream()
                .collect(Collectors.toMap(each -> each, each -> (long) kafka.log(each).size())));
  }

  @Override
  public CompletableFuture<Map<TopicPartition, Long>> offsets(
      String group, Set<TopicPartition> partitions) {
    kafka.call("offsets");
    return new Answer<>(
        () ->
            partitions.stream()
                .filter(
                    each ->
                        kafka.open.values().stream()
                            .noneMatch(open -> open.offsets.containsKey(each)))
                .collect(
                    Collectors.toMap(
                        each -> each,
                        each ->
                            kafka.offsets.getOrDefault(each, new OffsetAndMetadata(0)).offset())));
  }

  @Override
  public CompletableFuture<Group> group(String group) {
    return new Answer<>(
        () ->
            new Group(
                kafka.members.stream().allMatch(FakeConsumer::hasCaughtUp),
                kafka.members.stream()
                    .map(
                        member ->
                            new Group.Member(
                                member.memberId,
                                Simulation.ids(member.instanceId).consumerClientId("1"),
                                member.owned()))
                    .toList()));
  }

  @Override
  public CompletableFuture<Set<String>> openTransactions() {
    return new Answer<>(() -> Set.copyOf(kafka.open.keySet()));
  }

  @Override
  public CompletableFuture<?> fence(Set<String> transactionalIds) {
    return new Answer<>(() -> transactionalIds.stream().map(kafka::fence).toList());
  }
}
