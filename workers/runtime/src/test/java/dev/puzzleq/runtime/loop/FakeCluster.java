package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Group;
import dev.puzzleq.runtime.cluster.OpenTransaction;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The admin side of a {@link FakeKafka}. An answer arrives a while after it was true. */
final class FakeCluster implements Cluster {
  private static final long TIMEOUT = Duration.ofSeconds(10).toNanos();

  /** Waiting for it, or for a stage that depends on it, lets simulated time pass. */
  private class Awaited<T> extends CompletableFuture<T> {
    @Override
    public T get() throws InterruptedException, ExecutionException {
      while (!isDone()) {
        kafka.pass(Duration.ofMillis(1));
      }
      return super.get();
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
      return new Awaited<>();
    }
  }

  private final class Answer<T> extends Awaited<T> {
    private final long askedAt = kafka.now;
    private final long dueAt = askedAt + latency.toNanos();
    private final Runnable delivery;

    Answer(String call, Supplier<T> truth) {
      Runnable outcome;
      try {
        hear(call);
        T value = truth.get();
        outcome = () -> complete(value);
      } catch (KafkaException e) {
        outcome = () -> completeExceptionally(e);
      }
      delivery = outcome;
      underWay.add(this);
    }
  }

  Duration latency = Duration.ofNanos(300_000);
  int describeRequests;
  private Simulation.Killed killed;
  private final FakeKafka kafka;
  private final List<Answer<?>> underWay = new ArrayList<>();

  FakeCluster(FakeKafka kafka) {
    this.kafka = kafka;
  }

  /** A future would swallow the kill of a worker that asks from within another answer. */
  private void hear(String call) {
    try {
      kafka.call(call);
    } catch (Simulation.Killed kill) {
      killed = kill;
      throw kill;
    }
  }

  void deliverAnswers() {
    for (Answer<?> answer : List.copyOf(underWay)) {
      if (!kafka.isFrozen() && kafka.now >= answer.dueAt) {
        killed = null;
        answer.delivery.run();
        if (killed != null) {
          throw killed;
        }
      } else if (kafka.now - answer.askedAt > TIMEOUT) {
        answer.completeExceptionally(new TimeoutException("no answer"));
      }
    }
    underWay.removeIf(Future::isDone);
  }

  @Override
  public Map<String, CompletableFuture<TopicInfo>> describeAll(Set<String> topics) {

    describeRequests++;
    return topics.stream()
        .collect(
            Collectors.toMap(topic -> topic, topic -> new Answer<>("describe", () -> info(topic))));
  }

  private TopicInfo info(String topic) {
    Uuid id = kafka.topics.get(topic);
    if (id == null) {
      throw new UnknownTopicOrPartitionException("the topic " + topic + " does not exist");
    }
    return new TopicInfo(
        topic,
        id,
        IntStream.range(0, kafka.fewerPartitions.getOrDefault(topic, FakeKafka.PARTITIONS))
            .mapToObj(number -> kafka.leaders.applyAsInt(new TopicPartition(topic, number)))
            .toList(),
        1,
        kafka.configs.getOrDefault(topic, Map.of()));
  }

  @Override
  public CompletableFuture<Map<TopicPartition, Long>> offsetsOf(
      Mark mark, Collection<TopicPartition> partitions) {

    Function<TopicPartition, Long> offset =
        switch (mark) {
          case START -> each -> kafka.logStarts.getOrDefault(each, 0L);
          case HIGH_WATERMARK -> each -> (long) kafka.log(each).size();
          case LAST_STABLE ->
              each -> kafka.log(each).stream().takeWhile(FakeKafka.Slot::isDecided).count();
        };
    return new Answer<>(
        "offsetsOf", () -> partitions.stream().collect(Collectors.toMap(each -> each, offset)));
  }

  @Override
  public CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> groupOffsets(
      String group, Collection<TopicPartition> partitions, boolean stable) {
    return stable ? stableOffsets(partitions) : lastOffsets(partitions);
  }

  private CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> stableOffsets(
      Collection<TopicPartition> partitions) {
    return new Answer<>(
        "offsets",
        () ->
            partitions.stream()
                .filter(each -> !kafka.withheld.contains(each))
                .filter(
                    each ->
                        kafka.open.values().stream()
                            .noneMatch(open -> open.offsets.containsKey(each)))
                .collect(
                    Collectors.toMap(
                        each -> each,
                        each -> kafka.offsets.getOrDefault(each, new OffsetAndMetadata(0)))));
  }

  private CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> lastOffsets(
      Collection<TopicPartition> partitions) {
    return new Answer<>(
        "lastOffsets",
        () ->
            partitions.stream()
                .collect(
                    Collectors.toMap(
                        each -> each,
                        each -> kafka.offsets.getOrDefault(each, new OffsetAndMetadata(0)))));
  }

  @Override
  public CompletableFuture<Optional<OpenTransaction>> transactionAt(
      TopicPartition partition, long offset) {
    return new Answer<>(
        "transactionAt",
        () -> Optional.of(new OpenTransaction(partition, offset, 7, Optional.empty())));
  }

  @Override
  public CompletableFuture<Group> group(String group) {
    return new Answer<>(
        "group",
        () ->
            new Group(
                kafka.members.stream().allMatch(FakeConsumer::hasCaughtUp),
                kafka.members.stream()
                    .filter(member -> Simulation.ids(member.instanceId).group().equals(group))
                    .map(
                        member ->
                            new Group.Member(
                                member.memberId,
                                Simulation.ids(member.instanceId).consumerClientId(),
                                member.owned()))
                    .toList()));
  }

  @Override
  public CompletableFuture<Set<String>> openTransactions() {
    return new Answer<>("openTransactions", () -> Set.copyOf(kafka.open.keySet()));
  }

  @Override
  public CompletableFuture<?> fence(Set<String> transactionalIds) {
    return new Answer<>("fence", () -> transactionalIds.stream().map(kafka::fence).toList());
  }
}
