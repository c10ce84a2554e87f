package dev.puzzleq.runtime.cluster;

import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;

/**
 * The metadata of a group offset: the topics that it belongs with. Kafka knows an offset by its
 * topic's name alone, and a topic can be deleted and made again under that name.
 *
 * @param stateTopicId empty for a stateless puzzle. All three are empty after a reset by hand
 */
public record OffsetStamp(String stateTopicId, String clusterId, String requestTopicId) {
  public static OffsetStamp of(OffsetAndMetadata offset) {
    String[] ids = (offset.metadata() + "  ").split(" ", -1);
    return new OffsetStamp(ids[0], ids[1], ids[2]);
  }

  /** Whether no worker committed the offset: Kafka's tools leave its metadata empty. */
  public boolean isByHand() {
    return stateTopicId.isEmpty() && requestTopicId.isEmpty();
  }

  public OffsetAndMetadata on(long offset) {
    return new OffsetAndMetadata(offset, stateTopicId + " " + clusterId + " " + requestTopicId);
  }

  /**
   * Whether a commit that was under way when its topic was deleted has landed on the new topic. An
   * offset from another cluster does not count: a mirror has translated it.
   */
  public boolean isOfEarlierTopicThan(String cluster, Uuid requestTopic) {
    return clusterId.equals(cluster) && !requestTopicId.equals(requestTopic.toString());
  }
}
