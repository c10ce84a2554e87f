package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Idempotency keys and deadlines as a caller sees them, with no faults. */
class RetriesIT {
  private static final Deployment KAFKA = new Deployment();
  private static final String RESPONSES = KAFKA.topics.responses("wallgrid");
  private static final String KEY = "puzzleq_idempotency-key";
  private static final String DEADLINE = "puzzleq_deadline";
  private static final String REPLAYED = "puzzleq_replayed";
  private static final String REPLACE = "{'id':1,'op':'create','n':5,'replace':true}";
  private static final String DIG = "{'op':'remove','x':2,'y':2}";
  private static final String COUNT = "{'op':'count'}";
  private static PuzzleClient client;

  private final String grid = UUID.randomUUID().toString();

  @BeforeAll
  static void start() {
    client = KAFKA.startWorkers().client();
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  /** The headers are given as name, value, name, value. */
  private ProducerRecord<byte[], byte[]> job(Integer partition, String json, String... headers) {
    var job = KAFKA.job("wallgrid", partition, grid, json);
    for (int i = 0; i < headers.length; i += 2) {
      job.headers().add(headers[i], headers[i + 1] == null ? null : headers[i + 1].getBytes(UTF_8));
    }
    return job;
  }

  private ConsumerRecord<byte[], byte[]> exchange(String json, String... headers) {
    return KAFKA.exchange(job(null, json, headers), RESPONSES);
  }

  private JsonNode ask(String json, String... headers) {
    return Json.parse(exchange(json, headers).value());
  }

  private String errorCode(String json, String... headers) {
    return ask(json, headers).at("/error/code").asString("none");
  }

  private int rooms() {
    return ask(COUNT).requiredAt("/result/rooms").asInt();
  }

  @Test
  void aRetryFromAnyPartitionGetsTheFirstReplyAndKeepsLaterWork() {
    var first = exchange(REPLACE, KEY, "k");
    assertThat(Deployment.header(first, REPLAYED)).isNull();
    ask(DIG);
    for (int partition = 0; partition < 6; partition++) {
      var again = KAFKA.exchange(job(partition, REPLACE, KEY, "k"), RESPONSES);
      assertThat(again.value()).isEqualTo(first.value());
      assertThat(Deployment.header(again, REPLAYED)).asString().isEqualTo("true");
    }
    assertThat(rooms()).isEqualTo(1);
  }

  @Test
  void aReplayGoesToTheRetrysOwnAddressWithItsOwnHeaders() {
    String replies = KAFKA.createTopic(KAFKA.topics.prefix() + ".replies." + grid, 1, Map.of());
    exchange(REPLACE, KEY, "k", "traceparent", "first");
    var retry = job(null, REPLACE, KEY, "k", "traceparent", "second", "kafka_replyTopic", replies);
    var again = KAFKA.exchange(retry, replies);
    assertThat(Deployment.header(again, "traceparent")).asString().isEqualTo("second");
    assertThat(Deployment.header(again, REPLAYED)).isNotNull();
  }

  @Test
  void aKeyWithAnotherRequestIsRefusedButServesAnotherGrid() {
    String longest = "k".repeat(255);
    ask(REPLACE, KEY, longest);
    assertThat(errorCode(DIG, KEY, longest)).isEqualTo("IDEMPOTENCY_KEY_REUSED");
    assertThat(rooms()).isZero();
    var options = CallOptions.NONE.withIdempotencyKey(longest);
    var created = client.send(grid + "2", new Wallgrid.Create(7, false), options).join();
    long version = client.grid(grid + "2").send(new Wallgrid.Count()).join().version();
    assertThat(created).isEqualTo(new Reply<>(new Wallgrid.Created(7, 0), false, version, true));
  }

  @Test
  void aReceiptOutlivesItsGrid() {
    ask(REPLACE, KEY, "create");
    ask("{'op':'delete'}", KEY, "delete");
    assertThat(errorCode(REPLACE, KEY, "create")).isEqualTo("none");
    assertThat(errorCode(COUNT)).isEqualTo("NOT_FOUND");
    ask(REPLACE);
    assertThat(errorCode("{'op':'delete'}", KEY, "delete")).isEqualTo("none");
    assertThat(rooms()).isZero();
  }

  @Test
  void aChangeThatAltersNothingStillLeavesAReceipt() {
    ask(REPLACE);
    ask(DIG);
    ask(DIG, KEY, "k");
    ask(REPLACE);
    assertThat(Deployment.header(exchange(DIG, KEY, "k"), REPLAYED)).isNotNull();
    assertThat(rooms()).isZero();
  }

  @Test
  void readsMalformedJobsAndStatelessJobsRunAgain() {
    assertThat(errorCode("{'op':'remove','x':2}", KEY, "dig")).isEqualTo("INVALID_REQUEST");
    ask(REPLACE);
    assertThat(ask(COUNT, KEY, "count").requiredAt("/result/rooms").asInt()).isZero();
    assertThat(errorCode(DIG, KEY, "dig")).isEqualTo("none");
    assertThat(ask(COUNT, KEY, "count").requiredAt("/result/rooms").asInt()).isEqualTo(1);
    var options = CallOptions.NONE.withIdempotencyKey("roll");
    assertThat(client.send(grid, new Dice("X"), options).join().value().x()).isEqualTo(1);
    assertThat(client.send(grid, new Dice("2X"), options).join().value().x()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1000000000000", "2001-02-03T04:05:06Z", "2001-02-03t04:05:06.7z"})
  void aLateJobIsNotRun(String deadline) {
    assertThat(errorCode(REPLACE, DEADLINE, deadline)).isEqualTo("DEADLINE_EXCEEDED");
    assertThat(errorCode(COUNT)).isEqualTo("NOT_FOUND");
  }

  @ParameterizedTest
  @ValueSource(strings = {"99999999999999", "2999-02-03T04:05:06.123456+02:00"})
  void aJobInTimeIsRun(String deadline) {
    assertThat(errorCode(REPLACE, DEADLINE, deadline)).isEqualTo("none");
  }

  @Test
  void aLateRetryGetsItsReceipt() {
    ask(REPLACE, KEY, "k");
    assertThat(Deployment.header(exchange(REPLACE, KEY, "k", DEADLINE, "1"), REPLAYED)).isNotNull();
  }

  @ParameterizedTest
  @CsvSource({
    KEY + ",'',1",
    KEY + ",k,256",
    DEADLINE + ",'',1",
    DEADLINE + ",soon,1",
    DEADLINE + ",1.5e12,1",
    DEADLINE + ",2999-02-03T04:05:06,1",
    DEADLINE + ",2999-02-30T04:05:06Z,1"
  })
  void aBadValueNamesItsHeaderAndChangesNothing(String header, String value, int times) {
    JsonNode error = ask(REPLACE, header, value.repeat(times)).path("error");
    assertThat(error.path("code").asString()).isEqualTo("INVALID_REQUEST");
    assertThat(error.path("message").asString()).contains(header);
    assertThat(errorCode(COUNT)).isEqualTo("NOT_FOUND");
  }

  @Test
  void theJavaClientShowsReplaysAndTheNewErrors() {
    var once = CallOptions.NONE.withIdempotencyKey("k");
    var create = new Wallgrid.Create(5, false);
    var first = client.send(grid, create, once).join();
    assertThat(first.replayed()).isFalse();
    assertThat(client.send(grid, create, once).join())
        .isEqualTo(new Reply<>(new Wallgrid.Created(5, 0), true, first.version(), true));
    assertThatThrownBy(client.send(grid, new Wallgrid.Delete(), once)::join)
        .hasCauseInstanceOf(JobFailedException.IdempotencyKeyReused.class);
    var late = CallOptions.NONE.withDeadline(Instant.now().minusSeconds(60));
    assertThatThrownBy(client.send(null, new Dice("X"), late)::join)
        .hasCauseInstanceOf(JobFailedException.DeadlineExceeded.class);
  }
}
