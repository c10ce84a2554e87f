package dev.puzzleq.outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.requestreply.ReplyingKafkaTemplate;
import org.springframework.kafka.support.TopicPartitionOffset;

/** Spring's request and reply template works with its own headers, and no code of ours. */
class SpringIT {
  private static Deployment deployment;

  @BeforeAll
  static void start() {
    deployment = new Deployment();
    deployment.startWorkers();
  }

  @AfterAll
  static void stop() throws Exception {
    deployment.close();
  }

  @Test
  void getsItsAnswerFromTheResponseTopic() {
    var reply = roll(new ContainerProperties(deployment.topics.responses("dice")));

    assertThat(Json.parse(reply.value()).get("result"))
        .isEqualTo(Json.of("{'x':3,'y':-1,'dots':5}"));
  }

  @Test
  void getsItsAnswerFromOnePartitionOfItsOwnTopic() {
    String topic = deployment.createTopic(deployment.topics.prefix() + ".replies.app", 3, Map.of());

    var reply = roll(new ContainerProperties(new TopicPartitionOffset(topic, 2)));

    assertThat(reply.topic()).isEqualTo(topic);
    assertThat(reply.partition()).isEqualTo(2);
    assertThat(Json.parse(reply.value()).at("/result/dots").asInt()).isEqualTo(5);
  }

  private static ConsumerRecord<String, String> roll(ContainerProperties replies) {
    var producers =
        new DefaultKafkaProducerFactory<>(
            Map.of("bootstrap.servers", deployment.address),
            new StringSerializer(),
            new StringSerializer());
    var consumers =
        new DefaultKafkaConsumerFactory<>(
            Map.of(
                "bootstrap.servers",
                deployment.address,
                "group.id",
                deployment.topics.prefix() + ".app",
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest"),
            new StringDeserializer(),
            new StringDeserializer());
    var template =
        new ReplyingKafkaTemplate<>(
            producers, new KafkaMessageListenerContainer<>(consumers, replies));
    template.setSharedReplyTopic(true);
    template.start();
    try {
      var job =
          new ProducerRecord<String, String>(
              deployment.topics.requests("dice"), "{\"route\":\"3X-Y\"}");
      return template.sendAndReceive(job, Duration.ofMinutes(2)).join();
    } finally {
      template.stop();
      template.destroy();
      producers.destroy();
    }
  }
}
