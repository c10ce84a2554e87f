package dev.puzzleq.runtime.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class DestinationsTest {
  private static final class EveryTopicExists implements Cluster {
    @Override
    public TopicInfo describe(String topic) {
      return new TopicInfo(topic, Uuid.ONE_UUID, 1, Map.of());
    }

    @Override
    public long highWatermark(TopicPartition partition) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean isMember(ConsumerGroupMetadata member) {
      throw new UnsupportedOperationException();
    }
  }

  private long now;
  private final Destinations destinations =
      new Destinations(
          new EveryTopicExists(),
          new ReplyTopics(new Topics("p"), List.of("replies.*")),
          () -> now);

  private void deny(String topic) {
    destinations.learn(
        new FailedSend(topic, 0, new TopicAuthorizationException(Set.of(topic))), false);
  }

  private void pass(int seconds, Runnable meanwhile) {
    for (int i = 0; i < seconds; i++) {
      now += Duration.ofSeconds(1).toNanos();
      meanwhile.run();
      destinations.newJobs();
    }
  }

  @Test
  void aRefusalOutlastsTheRedoThatNeedsItAndIsThenForgotten() {
    deny("replies.a");
    pass(120, destinations::redoing);
    pass(120, () -> deny("replies.b"));
    assertThatThrownBy(() -> destinations.requested("replies.a", false, 1))
        .hasMessageContaining("turned a reply down");
    pass(65, () -> {});
    assertThat(destinations.requested("replies.a", false, 1).topic()).isEqualTo("replies.a");
  }

  @Test
  void anotherTopicsTroubleDoesNotKeepOneRefusedForEver() {
    deny("replies.a");
    pass(660, () -> deny("replies.b"));
    assertThat(destinations.requested("replies.a", false, 1).topic()).isEqualTo("replies.a");
  }
}
