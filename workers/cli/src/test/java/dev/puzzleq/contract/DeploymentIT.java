package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Workers on topics that were there before them. */
class DeploymentIT {
  private final Deployment kafka = new Deployment();
  private final Topics topics = kafka.topics;
  private Instant sampledAt;

  @AfterEach
  void close() throws Exception {
    kafka.close();
  }

  /** Released state must open in every later release: add samples, never change these. */
  private PuzzleClient startOnSample(int version) throws IOException {
    sampledAt = Instant.parse(version < 4 ? "2026-12-29T13:51:00Z" : "2026-12-30T07:16:23Z");
    String state =
        kafka.createTopic(topics.state("wallgrid"), 3, Map.of("cleanup.policy", "compact"));
    for (String line :
        Files.readAllLines(Path.of("src/test/resources/state-v" + version + ".txt"))) {
      if (!line.startsWith("#")) {
        String[] words = line.split(" ", -1);
        byte[] value = words[2].equals("-") ? null : HexFormat.of().parseHex(words[2]);
        kafka.send(
            new ProducerRecord<>(
                state, Integer.parseInt(words[0]), HexFormat.of().parseHex(words[1]), value));
      }
    }
    return kafka.startWorkers().client();
  }

  /** Sends the job with the time at which the sample was made. */
  private String retry(String grid, String idempotencyKey, String json) {
    long then = sampledAt.toEpochMilli();
    var job = kafka.job("wallgrid", null, grid, json);
    var late = new ProducerRecord<>(job.topic(), null, then, job.key(), job.value());
    late.headers().add(HeaderNames.IDEMPOTENCY_KEY, idempotencyKey.getBytes(UTF_8));
    JsonNode reply = kafka.ask(late);
    return reply.has("result")
        ? reply.get("result").toString()
        : reply.at("/error/code").asString();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4})
  void opensTheStoredSampleWithReceipts(int version) throws IOException {
    PuzzleClient client = startOnSample(version);
    kafka.configure(topics.requests("wallgrid"), "message.timestamp.type", "CreateTime");

    assertThatThrownBy(client.grid("gone").count()::join)
        .hasCauseInstanceOf(JobFailedException.NotFound.class);
    assertThat(
            List.of(
                retry("castle", "make", "{'op':'create','n':5,'replace':true}"),
                retry("castle", "dig-1", "{'id':1, 'op':'remove','x':2,'y':2}"),
                retry("castle", "dig-2", "{'op':'remove','cells':[[4,2],[3,4]]}"),
                retry("castle", "dig-2", "{'op':'delete'}"),
                retry("gone", "drop", "{'op':'delete'}")))
        .containsExactly(
            "{\"n\":5,\"rooms\":0}",
            "{\"rooms\":1}",
            "{\"rooms\":3}",
            "IDEMPOTENCY_KEY_REUSED",
            "{\"deleted\":true}");
    assertThat(client.grid("castle").show().join().rows())
        .containsExactly("#####", "#.#.#", "#####", "##.##", "#####");
  }

  @Test
  @Tag("ci")
  void opensTheStoredVersionsAndARefusalsReceipt() throws IOException {
    PuzzleClient client = startOnSample(4);
    kafka.configure(topics.requests("wallgrid"), "message.timestamp.type", "CreateTime");

    assertThat(retry("castle", "stale", "{'op':'delete','ifVersion':1}"))
        .isEqualTo("VERSION_CONFLICT");
    assertThat(retry("castle", "stale", "{'op':'delete'}")).isEqualTo("IDEMPOTENCY_KEY_REUSED");
    assertThat(List.of("castle", "replaced", "again", "żółw"))
        .map(name -> client.grid(name).send(new Wallgrid.Count()).join())
        .map(reply -> reply.value().rooms() + " rooms at version " + reply.version())
        .containsExactly(
            "3 rooms at version 3",
            "1 rooms at version 4",
            "0 rooms at version 4",
            "2 rooms at version 2");
    assertThat(client.grid("gone").send(new Wallgrid.Create(3, false)).join().version())
        .isGreaterThan(2);
  }

  @Test
  void opensTheStoredSampleOfStateFormatVersion1() throws IOException {
    PuzzleClient client = startOnSample(1);
    assertThat(client.grid("castle").show().join().rows())
        .containsExactly("#####", "#.#.#", "#####", "##.##", "#####");
    Wallgrid.Shown large = client.grid("żółw").show().join();
    assertThat(large.rooms()).isEqualTo(2);
    assertThat(List.of(large.rows().get(1).indexOf('.'), large.rows().get(98).indexOf('.')))
        .containsExactly(1, 98);
    assertThatThrownBy(client.grid("gone").count()::join)
        .hasCauseInstanceOf(JobFailedException.NotFound.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aStoredGridGetsVersionsAndEvents(int sample) throws IOException {
    Grid castle = startOnSample(sample).grid("castle");
    long stored = castle.send(new Wallgrid.Count()).join().version();

    castle.ifVersion(stored).remove(3, 2).join();
    castle.ifVersion(stored + 1).delete().join();
    long anew = castle.send(new Wallgrid.Create(4, false)).join().version();

    assertThat(stored).isPositive();
    assertThat(anew).isGreaterThan(stored + 2);
    assertThat(kafka.tail(topics.events("wallgrid")).awaitCount(3))
        .map(event -> Json.parse(event.value()))
        .containsExactly(
            Json.of(
                "{'op':'remove','previous':%d,'version':%d,'cells':[[3,2]],'rooms':2}"
                    .formatted(stored, stored + 1)),
            Json.of("{'op':'delete','version':%d}".formatted(stored + 2)),
            Json.of("{'op':'create','version':%d,'n':4,'rooms':0}".formatted(anew)));
  }

  @Test
  void aRemoveWhoseEventDoesNotFitItsTopicFailsAlone() {
    String events =
        kafka.createTopic(topics.events("wallgrid"), 6, Map.of("max.message.bytes", "16384"));
    Grid grid = kafka.startWorkers().client().grid("narrow");
    List<Wallgrid.Cell> cells =
        IntStream.range(0, 2000)
            .mapToObj(i -> new Wallgrid.Cell(100 + i % 500, 100 + i / 500))
            .toList();
    grid.create(1000).join();

    var before = grid.send(new Wallgrid.Remove(2, 2));
    var tooMany = grid.remove(cells);
    // Together these are too large as well, so they cannot all share one event.
    var singly =
        cells.stream().map(cell -> grid.send(new Wallgrid.Remove(cell.x(), cell.y()))).toList();

    assertThatThrownBy(tooMany::join)
        .hasCauseInstanceOf(JobFailedException.LimitExceeded.class)
        .hasMessageContaining("events topic");
    assertThat(before.join().version()).isEqualTo(2);
    assertThat(singly.stream().map(reply -> (int) reply.join().version()))
        .containsExactlyElementsOf(IntStream.range(3, 2003).boxed().toList());
    Tail tail = kafka.tail(events);
    tail.awaitRecord(event -> Json.parse(event.value()).get("version").asLong() == 2002);
    assertThat(
            tail.all().stream().mapToInt(it -> Json.parse(it.value()).path("cells").size()).sum())
        .isEqualTo(2001);
  }

  @Test
  void answersEarlierJobsAndSaysHowManyRetentionTook() {
    String requests = kafka.createTopic(topics.requests("dice"), 1, Map.of());
    IntStream.range(0, 10).forEach(i -> kafka.send(kafka.job("dice", 0, "k", "{'route':'X'}")));
    Failures.await(
        kafka
            .admin
            .deleteRecords(Map.of(new TopicPartition(requests, 0), RecordsToDelete.beforeOffset(7)))
            .all());
    kafka
        .closing(Program.start(kafka.arguments("worker", "--puzzles", "dice")))
        .awaitLog("lost up to 7 jobs");
    assertThat(kafka.tail(topics.responses("dice")).awaitCount(3)).hasSize(3);
  }

  @Test
  void cutsADeadLetterThatWouldNotFit() {
    kafka.createTopic(topics.deadLetters(), 1, Map.of("max.message.bytes", "20000"));
    kafka.startWorkers();
    kafka.ask("dice", null, "x".repeat(100_000));
    var letter = kafka.tail(topics.deadLetters()).awaitCount(1).get(0);
    assertThat(letter.value().length).isBetween(15_000, 20_000);
    assertThat(ByteBuffer.wrap(Deployment.header(letter, HeaderNames.DEAD_CUT_FROM)).getInt())
        .isEqualTo(100_000);
  }

  @Test
  void aSolverThatThrowsGetsInternalAndADeadLetter() {
    var faulty =
        new Handler.Stateless() {
          @Override
          public Set<String> requestFields() {
            return Set.of();
          }

          @Override
          public String name() {
            return "sixth";
          }

          @Override
          public Message handle(Value request) {
            int share = 6 / request.get("among").asInt();
            return out -> out.put("share", share);
          }
        };
    var clients = new ClientSettings(Map.of("bootstrap.servers", kafka.address));
    var settings = WorkerSettings.of(clients, topics).withPartitions(1);
    assertThat(
            kafka
                .closing(Worker.start(settings, List.of(faulty), null))
                .awaitReady(Duration.ofMinutes(2)))
        .isTrue();
    assertThat(kafka.ask("sixth", null, "{'among':0}").at("/error/code").asString())
        .isEqualTo("INTERNAL");
    assertThat(kafka.ask("sixth", null, "{'among':2}").at("/result/share").asInt()).isEqualTo(3);
    assertThat(kafka.tail(topics.deadLetters()).awaitCount(1).get(0).value())
        .asString()
        .isEqualTo("{\"among\":0}");
  }

  @Test
  @Tag("ci")
  void workersThatStartTogetherAgreeOnTheHomes() {
    var starts =
        IntStream.range(0, 3)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        kafka::startWorkers, task -> new Thread(task).start()))
            .toList();
    starts.forEach(CompletableFuture::join);
    kafka.ask("wallgrid", "g", "{'op':'create','n':20}");
    for (int partition = 0; partition < 6; partition++) {
      JsonNode reply =
          kafka.ask(
              kafka.job(
                  "wallgrid",
                  partition,
                  "g",
                  "{'op':'remove','y':2,'x':" + (2 + 2 * partition) + "}"));
      assertThat(reply.at("/result/rooms").asInt()).isEqualTo(partition + 1);
    }
  }
}
