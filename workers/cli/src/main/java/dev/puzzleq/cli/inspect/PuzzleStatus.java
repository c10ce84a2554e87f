package dev.puzzleq.cli.inspect;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.AdminCluster;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** One puzzle as the cluster sees it. Lag is in offsets, which transaction markers use up too. */
record PuzzleStatus(int workers, int partitions, long lag) {
  enum State {
    OK("ok"),
    NO_TOPIC("no topic: no worker has run with this prefix"),
    NO_WORKER("no worker"),
    STALLED("STALLED: jobs are waiting and NO WORKER is running");

    final String advice;

    State(String advice) {
      this.advice = advice;
    }
  }

  State state() {
    if (partitions == 0) {
      return State.NO_TOPIC;
    }
    return workers > 0 ? State.OK : lag > 0 ? State.STALLED : State.NO_WORKER;
  }

  static PuzzleStatus of(Admin admin, Topics topics, String puzzle) {
    List<TopicPartition> partitions = partitions(admin, topics.requests(puzzle));
    if (partitions.isEmpty()) {
      return new PuzzleStatus(0, 0, 0);
    }
    String group = topics.group(puzzle);
    var committed =
        Failures.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
    Map<TopicPartition, Long> starts = offsets(admin, partitions, OffsetSpec.earliest());
    long lag = 0;
    for (var end : offsets(admin, partitions, OffsetSpec.latest()).entrySet()) {
      OffsetAndMetadata done = committed.get(end.getKey());
      long next = Math.max(starts.getOrDefault(end.getKey(), 0L), done == null ? 0 : done.offset());
      lag += Math.max(0, end.getValue() - next);
    }
    return new PuzzleStatus(workers(admin, group), partitions.size(), lag);
  }

  private static List<TopicPartition> partitions(Admin admin, String topic) {
    try {
      return IntStream.range(0, new AdminCluster(admin).describe(topic).partitions())
          .mapToObj(partition -> new TopicPartition(topic, partition))
          .toList();
    } catch (UnknownTopicOrPartitionException e) {
      return List.of();
    }
  }

  private static Map<TopicPartition, Long> offsets(
      Admin admin, List<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> wanted =
        partitions.stream().collect(Collectors.toMap(partition -> partition, unused -> which));
    return Failures.await(admin.listOffsets(wanted).all()).entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, found -> found.getValue().offset()));
  }

  /** Each thread is a member, and each worker has one thread number 0. */
  private static int workers(Admin admin, String group) {
    try {
      return (int)
          Failures.await(admin.describeConsumerGroups(List.of(group)).all()).values().stream()
              .flatMap(description -> description.members().stream())
              .filter(member -> member.clientId().endsWith("-0"))
              .count();
    } catch (GroupIdNotFoundException e) {
      return 0;
    }
  }
}
