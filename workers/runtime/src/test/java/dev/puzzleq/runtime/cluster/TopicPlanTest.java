package dev.puzzleq.runtime.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicPlanTest {
  private static final TopicPlan STATE = new TopicPlan("state", TopicPlan.Role.STATE);

  @Test
  void tombstonesAndMarkersLastAnHour() {
    assertThat(STATE.config()).containsEntry("delete.retention.ms", "3600000");
  }

  @Test
  void aTopicWithNoIdIsRefused() {
    assertThatThrownBy(
            () ->
                STATE.check(new TopicInfo("state", Uuid.ZERO_UUID, List.of(0), 1, STATE.config())))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("no id");
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1, ''",
    "2, 2, 1, ''",
    "5, 3, 2, ''",
    "2, 1, 1, has 1 replica",
    "5, 2, 1, give it 3",
    "3, 3, 1, has min.insync.replicas=1"
  })
  void tooFewReplicasAreNamed(int brokers, int replicas, String inSync, String advice) {
    var topic =
        new TopicInfo(
            "t", Uuid.ONE_UUID, List.of(0), replicas, Map.of("min.insync.replicas", inSync));
    assertThat(topic.replicationAdvice(brokers).isPresent()).isEqualTo(!advice.isEmpty());
    assertThat(topic.replicationAdvice(brokers).orElse("")).contains(advice);
  }
}
