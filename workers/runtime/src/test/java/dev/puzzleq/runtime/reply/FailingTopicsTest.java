package dev.puzzleq.runtime.reply;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class FailingTopicsTest {
  private long now;
  private final FailingTopics failing = new FailingTopics(() -> now);

  private void timeOut(String topic, boolean alone, int times) {
    for (int i = 0; i < times; i++) {
      now += Duration.ofSeconds(11).toNanos();
      failing.recordFailure(
          new Sends.Failed(topic, new TimeoutException(), 100, alone), topic.equals("own"));
    }
  }

  @Test
  void timeoutsThatOtherTopicsShareAreNoVerdict() {
    timeOut("replies", false, 20);
    assertThat(failing.refusal("replies")).isNull();
  }

  @Test
  void aTopicThatKeepsTimingOutAloneIsRefusedUnlessItIsAnOwnTopic() {
    timeOut("own", true, 3);
    assertThat(failing.refusal("own")).isNull();
    timeOut("replies", true, 3);
    assertThat(failing.refusal("replies")).contains("turned a reply down");
  }

  @Test
  void anySuccessClearsATopicsTimeouts() {
    timeOut("replies", true, 2);
    failing.recordSuccess("replies");
    timeOut("replies", true, 2);
    assertThat(failing.refusal("replies")).isNull();
  }

  @Test
  void aDenialIsBlamedOnTheTopicThatItNamesWhicheverSendFailedFirst() {
    var denial = new TopicAuthorizationException(Set.of("denied"));
    var sends = new Sends(topic -> false);
    assertThat(sends.blame(new KafkaException(denial))).map(Sends.Failed::topic).hasValue("denied");

    sends.count(new ProducerRecord<>("innocent", new byte[1])).onCompletion(null, denial);
    assertThat(sends.blame(new KafkaException("in its wake")))
        .map(Sends.Failed::topic)
        .hasValue("denied");
  }
}
