package dev.puzzleq.runtime.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Output;
import dev.puzzleq.runtime.reply.FailingTopics;
import dev.puzzleq.runtime.reply.ReplyRules;
import dev.puzzleq.runtime.reply.ReplyTopics;
import dev.puzzleq.runtime.reply.TopicFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobRunnerTest {
  private static final Topics TOPICS = new Topics("p");
  private static final String RESPONSES = TOPICS.responses("echo");
  private static final String NEST_TOPIC = "p.echo.requests.reply";
  private static final String SMALL_TOPIC = "p.replies.small";
  private static final long NOW = Instant.parse("2030-01-31T12:00:00Z").toEpochMilli();

  private static final class Echo implements Handler.Stateless {
    @Override
    public String name() {
      return "echo";
    }

    @Override
    public Set<String> requestFields() {
      return Set.of("n");
    }

    @Override
    public Message handle(Value request) {
      String text = "x".repeat(request.get("n").asInt());
      return out -> out.put("text", text);
    }
  }

  private final FakeKafka kafka = new FakeKafka();
  private final TopicFacts facts =
      new TopicFacts(kafka.cluster, Set.of(RESPONSES, TOPICS.deadLetters()), () -> kafka.now);
  private final JobRunner runner =
      new JobRunner(
          new Echo(),
          TOPICS,
          new ReplyRules(
              new ReplyTopics(TOPICS, ReplyTopics.defaultGlobs(TOPICS)),
              facts,
              new FailingTopics(() -> 0),
              RESPONSES),
          () -> Instant.ofEpochMilli(NOW),
          Set.of());

  @BeforeEach
  void createTopics() {
    List.of(RESPONSES, TOPICS.deadLetters(), NEST_TOPIC, SMALL_TOPIC, "p.replies.a", "p.replies.b")
        .forEach(kafka::create);
    kafka.configs.put(SMALL_TOPIC, Map.of("max.message.bytes", "1000"));
  }

  /** The records that a job produces. Headers come in pairs. */
  private List<ProducerRecord<byte[], byte[]>> run(String value, String... headers) {
    var record =
        new ConsumerRecord<byte[], byte[]>(
            TOPICS.requests("echo"), 1, 7, null, value.getBytes(UTF_8));
    for (int i = 0; i < headers.length; i += 2) {
      record.headers().add(headers[i], headers[i + 1].getBytes(UTF_8));
    }
    var output = new Output();
    do {
      assertThat(output.tally()).as("a job that waits has produced nothing").isEmpty();
      facts.advance(1);
      kafka.pass(Duration.ofMillis(1));
      facts.advance(1);
    } while (!runner.run(new Job(record, 1), null, output));
    var records = new ArrayList<ProducerRecord<byte[], byte[]>>();
    output.drain(records::add);
    return records;
  }

  private ProducerRecord<byte[], byte[]> reply(String... headers) {
    List<ProducerRecord<byte[], byte[]>> records = run("{\"n\":1}", headers);
    assertThat(records).hasSize(1);
    return records.get(0);
  }

  private static String text(ProducerRecord<byte[], byte[]> record) {
    return new String(record.value(), UTF_8);
  }

  private static List<String> headerNames(ProducerRecord<byte[], byte[]> record) {
    return Arrays.stream(record.headers().toArray()).map(Header::key).toList();
  }

  @Test
  void aPlainJobIsAnsweredOnTheResponseTopicAndItsOwnPartition() {
    ProducerRecord<byte[], byte[]> reply = run("{\"id\":5,\"n\":2}").get(0);
    assertThat(text(reply))
        .isEqualTo("{\"id\":5,\"puzzle\":\"echo\",\"status\":\"ok\",\"result\":{\"text\":\"xx\"}}");
    assertThat(reply.topic() + "-" + reply.partition()).isEqualTo(RESPONSES + "-1");
  }

  @ParameterizedTest
  @CsvSource({"{, MALFORMED_JSON", "{\"n\":-1}, INTERNAL"})
  void anUnreadableJobAndASolversBugLeaveADeadLetterWithTheJobsHeaders(String value, String code) {
    List<ProducerRecord<byte[], byte[]>> records = run(value, "tenant", "a");
    assertThat(records)
        .extracting(ProducerRecord::topic)
        .containsExactly(RESPONSES, TOPICS.deadLetters());
    assertThat(text(records.get(0))).contains(code);
    assertThat(text(records.get(1))).isEqualTo(value);
    assertThat(headerNames(records.get(1))).contains("tenant", HeaderNames.DEAD_MESSAGE);
  }

  @Test
  void aReplyTooLargeForItsTopicBecomesAnErrorThere() {
    ProducerRecord<byte[], byte[]> reply =
        run("{\"n\":2000}", HeaderNames.REPLY_TOPIC, SMALL_TOPIC).get(0);
    assertThat(reply.topic()).isEqualTo(SMALL_TOPIC);
    assertThat(text(reply)).contains("LIMIT_EXCEEDED");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"elsewhere", "p.dead-letters", "p.echo.requests", "__consumer_offsets", "a b"})
  void aReplyTopicThatIsNotAllowedIsRefusedOnTheResponseTopic(String topic) {
    ProducerRecord<byte[], byte[]> reply = reply(HeaderNames.REPLY_TOPIC, topic);
    assertThat(reply.topic()).isEqualTo(RESPONSES);
    assertThat(text(reply)).contains("REPLY_TOPIC_REFUSED");
  }

  @Test
  void nestGetsItsPartitionAndItsClosingHeader() {
    ProducerRecord<byte[], byte[]> reply =
        reply(HeaderNames.REPLY_TOPIC, NEST_TOPIC, HeaderNames.REPLY_PARTITION, "2");
    assertThat(reply.topic() + "-" + reply.partition()).isEqualTo(NEST_TOPIC + "-2");
    assertThat(headerNames(reply)).containsExactly("kafka_nest-is-disposed");
  }

  @Test
  void replyToCountsOnlyIfItIsAllowedAndAlone() {
    assertThat(reply("reply_to", "p.replies.a").topic()).isEqualTo("p.replies.a");
    assertThat(reply("reply_to", "p.replies.a", HeaderNames.REPLY_TOPIC, "p.replies.b").topic())
        .isEqualTo("p.replies.b");
    assertThat(text(reply("reply_to", "someone@example.org"))).contains("\"ok\"");
  }

  @Test
  void correlationAndTraceHeadersAreCopiedAndOthersAreNot() {
    assertThat(
            headerNames(
                reply("correlation_id", "1", "baggage", "a=b", "traceparent", "t", "tenant", "a")))
        .containsExactlyInAnyOrder("correlation_id", "baggage", "traceparent");
  }

  @ParameterizedTest
  @CsvSource({
    "1896091200000, \"ok\"",
    "1896091199999, DEADLINE_EXCEEDED",
    "2030-01-31T13:00:00.5+01:00, \"ok\"",
    "2030-01-31t11:59:59z, DEADLINE_EXCEEDED",
    "2030-01-31 12:00:01Z, \"ok\"",
    "2030-01-31T12:00:01, the header puzzleq_deadline",
    "-5, the header puzzleq_deadline",
    "99999999999999999999, the header puzzleq_deadline",
    "'', the header puzzleq_deadline"
  })
  void aDeadlineIsMillisecondsOrATimeWithItsZone(String deadline, String outcome) {
    assertThat(text(reply(HeaderNames.DEADLINE, deadline))).contains(outcome);
  }

  @ParameterizedTest
  @CsvSource({"0, INVALID_REQUEST", "1, \"ok\"", "255, \"ok\"", "256, INVALID_REQUEST"})
  void anIdempotencyKeyHas1To255Bytes(int length, String outcome) {
    assertThat(text(reply(HeaderNames.IDEMPOTENCY_KEY, "k".repeat(length)))).contains(outcome);
  }
}
