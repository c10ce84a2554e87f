package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.Grid;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Wait;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HeadersIT {
  private static final Deployment KAFKA = new Deployment();
  private static final Topics TOPICS = KAFKA.topics;
  private static final String RESPONSES = TOPICS.responses("wallgrid");

  private final String grid = UUID.randomUUID().toString();
  private final String replies = TOPICS.prefix() + ".replies." + grid;

  @BeforeAll
  static void start() {
    KAFKA.startWorkers();
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  /** A job that lands away from its key's home, with these names and values as headers. */
  private ProducerRecord<byte[], byte[]> job(String json, Object... headers) {
    var job =
        KAFKA.job(
            "wallgrid",
            (Utils.toPositive(Utils.murmur2(grid.getBytes(UTF_8))) % 6 + 1) % 6,
            grid,
            json);
    for (int i = 0; i < headers.length; i += 2) {
      Object value = headers[i + 1];
      job.headers()
          .add(
              (String) headers[i],
              value instanceof Integer number
                  ? ByteBuffer.allocate(4).putInt(number).array()
                  : ((String) value).getBytes(UTF_8));
    }
    return job;
  }

  private void assertRefused(String why, Object... headers) {
    JsonNode error = KAFKA.ask(job("{'op':'create','n':5}", headers)).path("error");
    assertThat(error.path("code").asString()).isEqualTo("REPLY_TOPIC_REFUSED");
    assertThat(error.path("message").asString()).contains(why);
    assertThat(KAFKA.ask(job("{'op':'count'}")).at("/error/code").asString())
        .isEqualTo("NOT_FOUND");
  }

  @Test
  void copiesTheLastOfEachCorrelationHeaderAndNoOther() {
    var reply =
        KAFKA.exchange(
            job(
                "{}",
                "traceparent",
                "old",
                "traceparent",
                "new",
                "tracestate",
                "s",
                "REPLY_CORRELATION_ID",
                "r",
                "other",
                "x"),
            RESPONSES);
    assertThat(reply.headers())
        .extracting(Header::key)
        .containsExactlyInAnyOrder(
            "kafka_correlationId", "REPLY_CORRELATION_ID", "traceparent", "tracestate");
    assertThat(Deployment.header(reply, "traceparent")).asString().isEqualTo("new");
    assertThat(reply.key()).asString().isEqualTo(grid);
  }

  @Test
  void repliesWhereAskedAsSoonAsTheTopicExists() {
    assertRefused("does not exist", "kafka_replyTopic", replies);
    KAFKA.createTopic(replies, 3, Map.of());
    assertThat(
            KAFKA
                .exchange(
                    job("{}", "kafka_replyTopic", replies, "kafka_replyPartition", 2), replies)
                .partition())
        .isEqualTo(2);
    assertThat(
            KAFKA
                .exchange(job("{}", "REPLY_TOPIC", replies, "REPLY_PARTITION", 1), replies)
                .partition())
        .isEqualTo(1);
    assertThat(KAFKA.exchange(job("{}", "REPLY_PARTITION", 4), RESPONSES).partition()).isEqualTo(4);
  }

  @Test
  void refusesWhatItMayNotOrCannotReplyTo() {
    assertRefused("matches none", "kafka_replyTopic", "payments");
    assertRefused("matches none", "kafka_replyTopic", TOPICS.responses("dice"));
    assertRefused("other uses", "kafka_replyTopic", TOPICS.requests("dice"));
    assertRefused("other uses", "kafka_replyTopic", TOPICS.state("wallgrid"));
    assertRefused("other uses", "kafka_replyTopic", TOPICS.events("wallgrid"));
    assertRefused("no partition 6", "kafka_replyPartition", 6);
    assertRefused("4 bytes", "kafka_replyPartition", "first");
    assertRefused("differ", "kafka_replyTopic", replies, "REPLY_TOPIC", RESPONSES);
  }

  @Test
  void refusesATopicThatIsDeletedMidFlight() {
    KAFKA.createTopic(replies, 1, Map.of());
    KAFKA.exchange(job("{}", "kafka_replyTopic", replies), replies);
    KAFKA.deleteTopic(replies);
    Wait.until(
        "the topic is gone",
        () -> !Failures.await(KAFKA.admin.listTopics().names()).contains(replies));
    IntStream.range(0, 50).forEach(i -> KAFKA.send(job("{}", "kafka_replyTopic", replies)));
    assertRefused("does not exist", "kafka_replyTopic", replies);
  }

  @Test
  void aCompactedTopicTakesOnlyRepliesWithAKeyEvenIfItBecameSoLately() {
    KAFKA.createTopic(replies, 1, Map.of());
    Supplier<ProducerRecord<byte[], byte[]>> keyless =
        () ->
            new ProducerRecord<>(
                TOPICS.requests("dice"),
                null,
                (byte[]) null,
                "{}".getBytes(UTF_8),
                List.of(new RecordHeader("REPLY_TOPIC", replies.getBytes(UTF_8))));
    KAFKA.exchange(keyless.get(), replies);
    KAFKA.configure(replies, "cleanup.policy", "compact");
    assertThat(KAFKA.ask(keyless.get()).at("/error/code").asString())
        .isEqualTo("REPLY_TOPIC_REFUSED");
    assertThat(KAFKA.exchange(job("{}", "REPLY_TOPIC", replies), replies).key()).isNotNull();
  }

  @Test
  void aReplyTooLargeForItsTopicIsAnErrorAndSmallOnesStillPassInBulk() {
    KAFKA.createTopic(replies, 1, Map.of("max.message.bytes", "2000"));
    KAFKA.ask(job("{'op':'create','n':100}"));
    var reply = KAFKA.exchange(job("{'op':'show'}", "REPLY_TOPIC", replies), replies);
    assertThat(Json.parse(reply.value()).at("/error/code").asString()).isEqualTo("LIMIT_EXCEEDED");
    Grid small = KAFKA.closing(KAFKA.client().replyTopic(replies).build()).grid(grid);
    assertThat(Stream.generate(small::count).limit(3000).toList())
        .allMatch(rooms -> rooms.join() == 0);
  }

  @Test
  void aDeadLetterHasTheOriginalBytesAndWhereTheProducerPutThem() {
    RecordMetadata sent = KAFKA.send(job("{'id':1,"));
    var letter =
        KAFKA
            .tail(TOPICS.deadLetters())
            .awaitRecord(record -> Arrays.equals(record.key(), grid.getBytes(UTF_8)));
    assertThat(letter.value()).asString().isEqualTo("{\"id\":1,");
    assertThat(Deployment.header(letter, "kafka_dlt-original-topic"))
        .asString()
        .isEqualTo(sent.topic());
    assertThat(ByteBuffer.wrap(Deployment.header(letter, "kafka_dlt-original-partition")).getInt())
        .isEqualTo(sent.partition());
    assertThat(ByteBuffer.wrap(Deployment.header(letter, "kafka_dlt-original-offset")).getLong())
        .isEqualTo(sent.offset());
    assertThat(Deployment.header(letter, "kafka_dlt-exception-message"))
        .asString()
        .contains("cut short");
  }
}
