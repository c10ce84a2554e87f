package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Hostile records against one worker with a 256 MB heap, which must outlive them all. */
class RecordFaultsIT {
  private static final Deployment KAFKA = new Deployment();
  private static final Topics TOPICS = KAFKA.topics;
  private static Program worker;

  @BeforeAll
  static void start() {
    worker = KAFKA.closing(Program.start(KAFKA.arguments("worker")));
    worker.awaitLog("ready for jobs");
  }

  @BeforeEach
  void theWorkerIsAlive() {
    assertThat(worker.isAlive()).as(worker::err).isTrue();
  }

  @AfterEach
  void theWorkerGoesOn() {
    theWorkerIsAlive();
    assertThat(KAFKA.ask("dice", null, "{'route':'X'}").at("/result/dots").asInt()).isEqualTo(3);
    assertThat(worker.err()).doesNotContain("OutOfMemory");
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  private static String code(JsonNode reply) {
    return reply.at("/error/code").asString("ok");
  }

  private static int awayFromHome(String key) {
    return (Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % 6 + 1) % 6;
  }

  /** Sends them in as few compressed batches as may be, and returns the replies' codes. */
  private List<String> flood(int count, Supplier<ProducerRecord<byte[], byte[]>> jobs) {
    String replies =
        KAFKA.createTopic(TOPICS.prefix() + ".replies." + UUID.randomUUID(), 1, Map.of());
    var producer =
        KAFKA.producer(
            Map.of("compression.type", "zstd", "batch.size", 30 << 20, "linger.ms", 60_000));
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      var job = jobs.get();
      job.headers().add(HeaderNames.REPLY_TOPIC, replies.getBytes(UTF_8));
      sent.add(producer.send(job));
    }
    producer.flush();
    sent.forEach(Failures::await);
    var codes = new ArrayList<String>();
    Tail tail = KAFKA.newTail(replies);
    Wait.forCondition("every reply")
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              theWorkerIsAlive();
              tail.poll().forEach(reply -> codes.add(code(Json.parse(reply.value()))));
              return codes.size() >= count;
            });
    return codes;
  }

  @Test
  void hundredsOfLargeRequestsHiddenInSmallBatches() {
    var job = KAFKA.job("dice", 0, null, "{'route':'X','padding':'" + " ".repeat(899_000) + "'}");
    assertThat(flood(600, () -> new ProducerRecord<>(job.topic(), 0, null, job.value())))
        .hasSize(600)
        .containsOnly("ok");
  }

  @Test
  void hundredsOfHugeHeadersOnRecordsWithNoKeyOrValue() {
    List<Header> huge = List.of(new RecordHeader("padding", new byte[2_000_000]));
    assertThat(
            flood(
                300,
                () ->
                    new ProducerRecord<byte[], byte[]>(
                        TOPICS.requests("saper"), 0, null, null, huge)))
        .hasSize(300)
        .containsOnly("MALFORMED_JSON");
  }

  @Test
  void jobsWithAHundredThousandHeadersEach() {
    List<Header> many = Collections.nCopies(100_000, new RecordHeader("", null));
    var job = KAFKA.job("dice", 0, null, "{'route':'X'}");
    assertThat(flood(70, () -> new ProducerRecord<>(job.topic(), 0, job.key(), job.value(), many)))
        .hasSize(70)
        .containsOnly("ok");
  }

  /** Kafka's consumer builds these before any code of ours can stop it. */
  @ParameterizedTest
  @CsvSource({"24, 500000, gzip", "12, 1000000, zstd"})
  @Tag("ci")
  void recordsOfNothingButHeadersArePassedOneAtATimeAndNeverFillTheHeap(
      int records, int headers, String codec) throws Exception {
    List<Header> many = Collections.nCopies(headers, new RecordHeader("", null));
    try (var own = new Deployment()) {
      List<String> command = Program.puzzleq(Program.TESTED_JAR, 1024, own.arguments("worker"));
      var unforgiving = Map.of("JAVA_TOOL_OPTIONS", "-XX:+ExitOnOutOfMemoryError");
      Program victim = own.closing(new Program(command, unforgiving));
      victim.awaitLog("ready for jobs");
      var producer =
          own.producer(
              Map.of("compression.type", codec, "batch.size", 30 << 20, "linger.ms", 60_000));
      var junk =
          new ProducerRecord<byte[], byte[]>(own.topics.requests("dice"), 0, null, null, many);
      List<Future<RecordMetadata>> sent =
          Stream.generate(() -> producer.send(junk)).limit(records).toList();
      producer.flush();
      sent.forEach(Failures::await);

      Wait.until("they are run", () -> !victim.isAlive() || own.lag("dice") == 0);
      assertThat(victim.isAlive()).as(victim::err).isTrue();
      assertThat(own.tail(own.topics.responses("dice")).awaitCount(records))
          .hasSize(records)
          .allMatch(reply -> code(Json.parse(reply.value())).equals("MALFORMED_JSON"));
      assertThat(own.ask("wallgrid", "g", "{'op':'create','n':2}").has("result")).isTrue();
    }
  }

  @Test
  void aHeapThatLegalJobsWouldExhaustIsRefusedAtOnce() {
    try (var small =
        new Program(
            Program.puzzleq(Program.TESTED_JAR, 128, KAFKA.arguments("worker")), Map.of())) {
      assertThat(small.awaitLog("-Xmx256m|ready for jobs").group()).isEqualTo("-Xmx256m");
      assertThat(small.finish().status()).isEqualTo(2);
    }
  }

  @Test
  void hundredsOfHugeFieldNames() {
    String padding = "n".repeat(890_000);
    assertThat(
            flood(
                300,
                () ->
                    KAFKA.job(
                        "dice", 0, null, "{'route':'X','" + UUID.randomUUID() + padding + "':1}")))
        .hasSize(300)
        .containsOnly("ok");
  }

  @Test
  void aFloodOfShow() {
    KAFKA.ask("wallgrid", "large", "{'op':'create','n':1000}");
    assertThat(flood(400, () -> KAFKA.job("wallgrid", null, "large", "{'op':'show'}")))
        .hasSize(400)
        .containsOnly("ok");
    KAFKA.ask("wallgrid", "large", "{'op':'delete'}");
  }

  @Test
  void aRecordThatUnpacksToTooMuchIsStoppedAtTheBroker() {
    var bomb = new ProducerRecord<byte[], byte[]>(TOPICS.requests("dice"), new byte[50 << 20]);
    assertThatThrownBy(
            () -> Failures.await(KAFKA.producer(Map.of("compression.type", "zstd")).send(bomb)))
        .isInstanceOf(org.apache.kafka.common.InvalidRecordException.class);
  }

  @Test
  void aValueOverTheLimitIsRefusedWithItsIdAndSourceEvenIfForwarded() {
    var job =
        KAFKA.job(
            "wallgrid",
            awayFromHome("huge"),
            "huge",
            "{'padding':['" + "x".repeat(2_090_000) + "'],'id':7}");
    JsonNode reply = KAFKA.ask(job);
    assertThat(code(reply)).isEqualTo("LIMIT_EXCEEDED");
    assertThat(reply.get("id").asInt()).isEqualTo(7);
    assertThat(reply.at("/error/source/partition").asInt()).isEqualTo(awayFromHome("huge"));
  }

  @Test
  void theReplyGoesWithoutAHugeKeyOrHeader() {
    String responses = TOPICS.responses("wallgrid");
    var longKey =
        KAFKA.exchange(
            KAFKA.job("wallgrid", null, "k".repeat(1_500_000), "{'op':'count'}"), responses);
    assertThat(longKey.key()).isNull();
    var job = KAFKA.job("wallgrid", awayFromHome("h"), "h", "{'op':'create','n':5}");
    job.headers().add("traceparent", new byte[1_500_000]);
    var longHeader = KAFKA.exchange(job, responses);
    assertThat(longHeader.headers().lastHeader("traceparent")).isNull();
    assertThat(List.of(longKey, longHeader))
        .allMatch(reply -> code(Json.parse(reply.value())).equals("LIMIT_EXCEEDED"));
    assertThat(code(KAFKA.ask("wallgrid", "h", "{'op':'count'}"))).isEqualTo("NOT_FOUND");
  }

  @Test
  void anOutputThatWouldBeHugeIsRefused() {
    assertThat(code(KAFKA.ask("dice", null, "{'input':'800000 " + ".".repeat(800_000) + "'}")))
        .isEqualTo("LIMIT_EXCEEDED");
  }

  @Test
  void aFullQuotaGivesCapacityExceededUntilADelete() {
    PuzzleClient client = KAFKA.closing(KAFKA.client().build());
    // A cell on every fourth row puts floor on nearly every tile.
    List<Wallgrid.Cell> cells =
        IntStream.range(0, 250).mapToObj(i -> new Wallgrid.Cell(2, 2 + 4 * i)).toList();
    List<Grid> grids = IntStream.range(0, 1000).mapToObj(i -> client.grid("full" + i)).toList();
    List<CompletableFuture<Throwable>> failures =
        grids.stream().map(grid -> grid.create(1000).handle((made, failure) -> failure)).toList();
    List<Grid> made =
        IntStream.range(0, 1000)
            .filter(i -> failures.get(i).join() == null)
            .mapToObj(grids::get)
            .toList();
    assertThat(made).hasSizeBetween(500, 800);
    assertThat(failures.get(999).join())
        .hasCauseInstanceOf(JobFailedException.CapacityExceeded.class);
    assertThat(made.stream().map(grid -> grid.remove(cells)).toList())
        .allMatch(rooms -> rooms.join() == 250);
    made.stream().map(Grid::delete).toList().forEach(CompletableFuture::join);
    assertThat(grids.get(999).create(1000).join().n()).isEqualTo(1000);
  }

  @Test
  void abortedRequestsGetNoReply() {
    var producer = KAFKA.producer(Map.of("transactional.id", "user-" + TOPICS.prefix()));
    producer.initTransactions();
    producer.beginTransaction();
    Failures.await(producer.send(KAFKA.job("ninja", 0, "aborted", "{'n':1,'guards':[]}")));
    producer.abortTransaction();
    KAFKA.awaitNoLag("ninja");
    assertThat(KAFKA.tail(TOPICS.responses("ninja")).all()).isEmpty();
  }

  @Test
  void textFromARequestCannotForgeALogLineOrReachATerminal() {
    String nasty = "x\n2030-01-01 ERROR forged\u001b[2J\u009b1m\u202e";
    KAFKA.ask("wallgrid", nasty, "{'op':'create','n':3}");
    var job = KAFKA.job("diagonals", null, nasty, nasty);
    KAFKA.ask(job);
    var misdirected = KAFKA.job("diagonals", null, nasty, "{}");
    misdirected.headers().add(HeaderNames.REPLY_TOPIC, nasty.getBytes(UTF_8));
    assertThat(code(KAFKA.ask(misdirected))).isEqualTo("REPLY_TOPIC_REFUSED");
    String shown =
        KAFKA.run("", "grids").out()
            + KAFKA.run("", "dead-letters").out()
            + KAFKA
                .run(
                    Json.quoted("{'puzzle':'dice','id':'\u009b\u202e','route':'\\u001b'}"),
                    "submit")
                .out();
    assertThat(shown).contains("forged\\u001b[2J", "\\u009b\\u202e");
    assertThat(shown + worker.err()).doesNotContain("\n2030", "\u001b", "\u009b", "\u202e");
  }
}
