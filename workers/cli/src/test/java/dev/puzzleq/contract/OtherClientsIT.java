package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The headers and wrappings that other frameworks send, written here by a plain producer. */
class OtherClientsIT {
  private static final Deployment KAFKA = new Deployment();
  private static final Topics TOPICS = KAFKA.topics;
  private static final String RESPONSES = TOPICS.responses("dice");
  private static final String ROLL = "{'route':'X'}";

  private final String key = UUID.randomUUID().toString();
  private final String replies = TOPICS.prefix() + ".replies." + key;

  @BeforeAll
  static void start() {
    KAFKA.startWorkers();
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  /** The headers are given as name, value, name, value. */
  private ProducerRecord<byte[], byte[]> job(String json, String... headers) {
    var job = KAFKA.job("dice", null, key, json);
    for (int i = 0; i < headers.length; i += 2) {
      job.headers().add(headers[i], headers[i + 1].getBytes(UTF_8));
    }
    return job;
  }

  @Test
  void everyWrappedCaseGetsItsReply() throws IOException {
    List<String> cases = Files.readAllLines(Path.of("src/test/resources/cases/wrapped.jsonl"));
    assertThat(cases).isNotEmpty();
    for (String line : cases) {
      JsonNode test = Json.parse(line);
      byte[] value =
          test.has("request")
              ? test.get("request").toString().getBytes(UTF_8)
              : Base64.getDecoder().decode(test.get("base64").asString());
      String topic = TOPICS.requests(test.get("puzzle").asString());
      JsonNode reply = KAFKA.ask(new ProducerRecord<>(topic, value));
      assertThat(reply.path("result")).as(line).isEqualTo(test.path("result"));
      assertThat(reply.at("/error/code")).as(line).isEqualTo(test.at("/error/code"));
    }
  }

  @Test
  void nestNamesItsPartitionInDecimalAndIsToldThatTheCallIsOver() {
    String topic = KAFKA.createTopic(TOPICS.requests("dice") + ".reply", 12, Map.of());
    for (String request : List.of(ROLL, "{}")) {
      var reply =
          KAFKA.exchange(
              job(request, "kafka_replyTopic", topic, "kafka_replyPartition", "11"), topic);
      assertThat(reply.partition()).isEqualTo(11);
      // KafkaJS's records reach Nest as text, and Nest takes empty text for a missing header.
      assertThat(Deployment.header(reply, "kafka_nest-is-disposed")).isNotEmpty();
    }
    var plain = KAFKA.exchange(job(ROLL, "kafka_replyPartition", "3"), RESPONSES);
    assertThat(plain.partition()).isEqualTo(3);
    assertThat(plain.headers().lastHeader("kafka_nest-is-disposed")).isNull();
  }

  @Test
  void fastStreamsReplyToCountsOnlyIfItIsAllowedAndAlone() {
    KAFKA.createTopic(replies, 1, Map.of());
    var reply = KAFKA.exchange(job(ROLL, "reply_to", replies, "correlation_id", "c"), replies);
    assertThat(Deployment.header(reply, "correlation_id")).asString().isEqualTo("c");
    for (var ignored :
        List.of(
            job(ROLL, "reply_to", "payments"),
            job(ROLL, "reply_to", ""),
            job(ROLL, "reply_to", TOPICS.requests("dice")),
            job(ROLL, "reply_to", replies, "kafka_replyTopic", RESPONSES))) {
      assertThat(KAFKA.ask(ignored).path("status").asString()).isEqualTo("ok");
    }
  }

  @Test
  void aLongTracestateIsCopied() {
    String state = "a=" + "b".repeat(2000);
    var reply = KAFKA.exchange(job(ROLL, "tracestate", state), RESPONSES);

    assertThat(Deployment.header(reply, "tracestate")).asString().isEqualTo(state);
  }

  @Test
  void baggageIsCopied() {
    var reply = KAFKA.exchange(job(ROLL, "baggage", "tenant=7"), RESPONSES);
    assertThat(Deployment.header(reply, "baggage")).asString().isEqualTo("tenant=7");
  }

  @Test
  void aDeadLetterKeepsTheJobsOwnHeaders() {
    KAFKA.send(job("{", "tenant", "7"));
    var letter =
        KAFKA
            .tail(TOPICS.deadLetters())
            .awaitRecord(record -> Arrays.equals(record.key(), key.getBytes(UTF_8)));
    assertThat(Deployment.header(letter, "tenant")).asString().isEqualTo("7");
  }

  @Test
  void aKeyInASerializersQuotesIsAnotherGridAndTheErrorSaysSo() {
    KAFKA.ask("wallgrid", "tower", "{'op':'create','n':5}");
    JsonNode error = KAFKA.ask("wallgrid", "\"tower\"", "{'op':'count'}").path("error");
    assertThat(error.path("code").asString()).isEqualTo("NOT_FOUND");
    assertThat(error.path("message").asString()).contains("\"tower\"", "serializer");
    assertThat(KAFKA.ask("wallgrid", "keep", "{'op':'count'}").at("/error/message").asString())
        .contains("keep")
        .doesNotContain("serializer");
  }
}
