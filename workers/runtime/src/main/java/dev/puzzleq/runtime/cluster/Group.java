package dev.puzzleq.runtime.cluster;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * A consumer group as its coordinator sees it.
 *
 * @param stable false during a rebalance
 */
public record Group(boolean stable, List<Member> members) {
  public record Member(String id, String clientId, Set<TopicPartition> partitions) {
    /**
     * A coordinator makes the id of any other member from its client id. A static member that
     * restarts keeps the client id of its first run.
     */
    public boolean isStatic() {
      return !id.startsWith(clientId);
    }
  }

  public Optional<Member> member(String id) {
    return members.stream().filter(member -> member.id().equals(id)).findAny();
  }

  /**
   * No rebalance is under way or still to come: each of the topic's partitions has an owner, and
   * this member knows its own.
   */
  public boolean hasDealtOut(TopicInfo topic, String memberId, Set<TopicPartition> known) {
    Set<TopicPartition> owned =
        members.stream()
            .flatMap(member -> member.partitions().stream())
            .collect(Collectors.toSet());
    return stable
        && owned.containsAll(topic.allPartitions())
        && member(memberId).filter(it -> it.partitions().equals(known)).isPresent();
  }
}
