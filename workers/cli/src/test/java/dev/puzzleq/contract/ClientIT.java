package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.Grid;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.MissingTopicException;
import dev.puzzleq.client.NoReplyException;
import dev.puzzleq.client.NotSentException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.ContestText;
import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.Saper;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ClientIT {
  private static final Deployment KAFKA = new Deployment();
  private static PuzzleClient client;

  @BeforeAll
  static void start() {
    client = KAFKA.startWorkers().client();
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  @Test
  void givesTypedResults() {
    assertThat(client.send(new Dice("5X-YYX+Y")).join()).isEqualTo(new Dice.Position(4, -1, 5));
    assertThat(client.send(Diagonals.of(10, 100)).join())
        .isEqualTo(new Diagonals.Sides(List.of(7L, 16L), 23));
    assertThat(client.send(new Ninja(1, List.of())).join())
        .isEqualTo(new Ninja.Succeeds(4, 1, "BB"));
    assertThat(
            client
                .send(new Ninja(1, List.of(new Ninja.Guard(1, 1, Ninja.Facing.LEFT))))
                .join()
                .succeeds())
        .isFalse();
    assertThat(client.send(new Saper.Play(2, 2)).join().reveals()).isEqualTo(2);
    assertThat(client.send(new Saper.NextMove(List.of())).join().line()).isEqualTo("odkryj 1 1");
    assertThat(client.send(new ContestText("wallgrid", "3 remove 2 2 count")).join().output())
        .isEqualTo("1\n");
  }

  @Test
  void givesTypedExceptions() {
    Grid grid = client.grid("typed");
    assertThatThrownBy(grid.count()::join).hasCauseInstanceOf(JobFailedException.NotFound.class);
    grid.create(5).join();
    assertThatThrownBy(grid.create(5)::join)
        .hasCauseInstanceOf(JobFailedException.AlreadyExists.class);
    assertThatThrownBy(grid.replace(5000)::join)
        .hasCauseInstanceOf(JobFailedException.LimitExceeded.class);
    assertThatThrownBy(client.send(new Dice("X".repeat(2_000_000)))::join)
        .hasCauseInstanceOf(JobFailedException.LimitExceeded.class);
    assertThatThrownBy(client.send(new ContestText("dice", "1\n XZ."))::join)
        .cause()
        .isInstanceOfSatisfying(
            JobFailedException.InvalidRequest.class,
            failed ->
                assertThat(List.of(failed.error().line(), failed.error().column()))
                    .containsExactly(2, 3));
  }

  @Test
  void aGridCommandTakesAConditionAndOptionsAndGivesItsReply() {
    Grid grid = client.grid("versioned");
    assertThatThrownBy(grid.ifVersion(1).replace(5)::join)
        .hasCauseInstanceOf(JobFailedException.NotFound.class);
    long first = grid.send(new Wallgrid.Create(5, false)).join().version();
    Grid stale = grid.ifVersion(first);
    var dig = new Wallgrid.Remove(2, 2);
    var once = CallOptions.NONE.withIdempotencyKey("dig");
    var one = new Wallgrid.RoomCount(1);

    assertThat(stale.send(dig, once).join()).isEqualTo(new Reply<>(one, false, first + 1, true));
    assertThat(stale.send(dig, once).join()).isEqualTo(new Reply<>(one, true, first + 1, true));
    assertThat(grid.send(dig).join()).isEqualTo(new Reply<>(one, false, first + 1, false));
    for (var change : List.of(stale.replace(5), stale.remove(4, 4), stale.delete())) {
      assertThatThrownBy(change::join)
          .cause()
          .isInstanceOfSatisfying(
              JobFailedException.VersionConflict.class,
              conflict -> assertThat(conflict.error().version()).isEqualTo(first + 1));
    }
    assertThat(stale.count().join()).isEqualTo(1);
    assertThatThrownBy(() -> grid.ifVersion(0)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void jobsWithNoKeySpreadEvenlyOverThePartitions() {
    String requests = KAFKA.topics.requests("saper");
    var before = KAFKA.ends(requests);

    Stream.generate(() -> client.send(new Saper.Play(2, 2)))
        .limit(600)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(KAFKA.ends(requests).entrySet())
        .map(end -> end.getValue() - before.get(end.getKey()))
        .containsExactly(100L, 100L, 100L, 100L, 100L, 100L);
  }

  @Test
  void aHundredColdStartsEachGetTheirReply() {
    for (int i = 0; i < 100; i++) {
      try (PuzzleClient cold = KAFKA.client().build()) {
        assertThat(cold.send(new Dice(i + "X")).join().x()).isEqualTo(i);
      }
    }
  }

  @Test
  void clientsOnOnePartitionNeverGetEachOthersReplies() {
    String shared = KAFKA.createTopic(KAFKA.topics.prefix() + ".replies.shared", 1, Map.of());
    List<PuzzleClient> clients =
        Stream.generate(
                () -> KAFKA.closing(KAFKA.client().replyTopic(shared).maxInFlight(500).build()))
            .limit(2)
            .toList();
    var replies =
        IntStream.range(0, 4000)
            .parallel()
            .mapToObj(i -> clients.get(i % 2).send(new Dice(i + "X")))
            .toList();
    assertThat(replies.stream().map(reply -> (int) reply.join().x()))
        .containsExactlyElementsOf(IntStream.range(0, 4000).boxed().toList());
  }

  @Test
  void withNoWorkerSendingWaitsForRoomAndJobsTimeOut() {
    KAFKA.createTopic(KAFKA.topics.requests("idle"), 1, Map.of());
    KAFKA.createTopic(KAFKA.topics.responses("idle"), 1, Map.of());
    PuzzleClient narrow =
        KAFKA.closing(KAFKA.client().maxInFlight(1).timeout(Duration.ofSeconds(3)).build());
    var first = narrow.send(new ContestText("idle", ""));
    var second = narrow.send(new ContestText("idle", ""));
    Wait.until("one has given up", () -> first.isDone() || second.isDone());
    assertThatThrownBy(first::join)
        .hasCauseInstanceOf(NoReplyException.class)
        .hasMessageContaining("idle worker is running");
    assertThatThrownBy(second::join).hasCauseInstanceOf(NoReplyException.class);
  }

  @Test
  void aMissingReplyTopicIsReportedAsThatAndWorksOnceItExists() {
    String topic = KAFKA.topics.prefix() + ".replies.late";
    PuzzleClient early = KAFKA.closing(KAFKA.client().replyTopic(topic).build());
    assertThatThrownBy(early.grid("unsent").create(5)::join)
        .cause()
        .hasMessageContaining(topic + " does not exist")
        .isInstanceOfSatisfying(
            MissingTopicException.class, missing -> assertThat(missing.wasSent()).isFalse());
    KAFKA.createTopic(topic, 1, Map.of());
    assertThat(early.grid("unsent").create(5).join().n()).isEqualTo(5);
  }

  @Test
  void aReplyTopicThatIsDeletedUnderAJobIsReportedAsMissing() {
    String topic = KAFKA.createTopic(KAFKA.topics.prefix() + ".replies.gone", 3, Map.of());
    KAFKA.createTopic(KAFKA.topics.requests("orphan"), 1, Map.of());
    PuzzleClient orphaned = KAFKA.closing(KAFKA.client().replyTopic(topic).build());
    var waiting = orphaned.send(new ContestText("orphan", ""));
    KAFKA.tail(KAFKA.topics.requests("orphan")).awaitCount(1);
    KAFKA.deleteTopic(topic);
    assertThatThrownBy(waiting::join)
        .cause()
        .isInstanceOfSatisfying(
            MissingTopicException.class, missing -> assertThat(missing.wasSent()).isTrue());
    KAFKA.createTopic(topic, 1, Map.of());
    assertThat(orphaned.send(new Dice("X")).join().x()).isEqualTo(1);
  }

  @Test
  void aPuzzleWithNoTopicsHoldsUpNeitherTheCallerNorAnotherPuzzle() {
    PuzzleClient trying = KAFKA.closing(KAFKA.client().build());
    byte[] roll = "{\"route\":\"X\"}".getBytes(UTF_8);
    var stuck = trying.trySendJson("absent", null, roll, CallOptions.NONE);
    var answered = trying.trySendJson("dice", new byte[] {-1}, roll, CallOptions.NONE);
    assertThat(answered.join().value()).asString().contains("\"ok\"");
    assertThat(stuck).isNotDone();
  }

  @Test
  void withNoKafkaAPingFailsAndAJobIsCertainlyNotSent() throws IOException {
    client.ping(Duration.ofMinutes(1)).join();
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        PuzzleClient cutOff =
            PuzzleClient.builder("127.0.0.1:" + silent.getLocalPort())
                .timeout(Duration.ofMillis(300))
                .build()) {
      assertThatThrownBy(cutOff.ping(Duration.ofMillis(300))::join)
          .hasCauseInstanceOf(TimeoutException.class);
      assertThatThrownBy(cutOff.send(new Dice("X"))::join)
          .hasCauseInstanceOf(NotSentException.class);
      silent.close(); // or Kafka's producer waits out its request timeout as it closes
    }
  }

  @Test
  void commandsKeepTheirOrderAndAreSentOnceWhileTheWorkersAreAway() throws Exception {
    try (var paused = new Deployment()) {
      paused.startWorkers().close();
      Duration timeout = Duration.ofMillis(500);
      Grid grid = paused.closing(paused.client().timeout(timeout).retries(400).build()).grid("a");
      var deleted = grid.delete();
      var created = grid.create(5);
      var rooms = List.of(grid.remove(2, 2), grid.count(), grid.remove(4, 4));
      var requests = paused.tail(paused.topics.requests("wallgrid"));
      requests.awaitCount(5);
      PuzzleClient witness = paused.closing(paused.client().timeout(timeout).retries(2).build());
      assertThatThrownBy(witness.send(new Dice("X"))::join)
          .hasCauseInstanceOf(NoReplyException.class);
      paused.startWorkers();

      assertThatThrownBy(deleted::join).hasCauseInstanceOf(JobFailedException.NotFound.class);
      assertThat(created.join()).isEqualTo(new Wallgrid.Created(5, 0));
      assertThat(rooms.stream().map(CompletableFuture::join)).containsExactly(1, 1, 2);
      assertThat(requests.all())
          .hasSize(5)
          .allMatch(job -> job.headers().lastHeader(HeaderNames.IDEMPOTENCY_KEY) == null)
          .allMatch(job -> job.headers().lastHeader(HeaderNames.DEADLINE) == null);
    }
  }

  @Test
  void callbacksSendTheNextJobOnMoreGridsThanMayBeInFlight() throws Exception {
    try (var own = new Deployment()) {
      PuzzleClient shared = own.startWorkers().client();
      var rooms =
          IntStream.range(0, 25_000)
              .mapToObj(i -> shared.grid("g" + i))
              .map(grid -> grid.replace(5).thenCompose(created -> grid.remove(2, 2)))
              .toList();
      assertThat(rooms.stream().map(CompletableFuture::join).distinct()).containsExactly(1);
    }
  }

  @Test
  void aJobThatIsGivenJustBeforeClosingStillRuns() {
    try (PuzzleClient brief = KAFKA.client().build()) {
      brief.send(new Dice("X")).join();
      assertThat(brief.grid("parting").create(5)).isNotCompletedExceptionally();
    }
    assertThat(client.grid("parting").count().join()).isZero();
  }

  @Test
  void closingFailsWhatIsPendingAndWhatFollows() {
    KAFKA.createTopic(KAFKA.topics.requests("closed"), 1, Map.of());
    KAFKA.createTopic(KAFKA.topics.responses("closed"), 1, Map.of());
    PuzzleClient closing = KAFKA.client().build();
    var pending = closing.send(new ContestText("closed", ""));
    closing.close();
    assertThat(closing.isOpen()).isFalse();
    assertThatThrownBy(pending::join).hasMessageContaining("closed");
    assertThatThrownBy(closing.send(new Dice("X"))::join)
        .hasMessageContaining("the client is closed");
  }

  /** No worker runs, so each call has timed out, and may yet run, when the topic grows. */
  @Test
  @Tag("ci")
  void aKeyStaysOnItsPartitionWhilePartitionsAreAdded() throws Exception {
    try (var own = new Deployment()) {
      String requests = own.createTopic(own.topics.requests("wallgrid"), 6, Map.of());
      own.createTopic(own.topics.responses("wallgrid"), 1, Map.of());
      PuzzleClient hasty =
          own.closing(withFreshMetadata(own).timeout(Duration.ofSeconds(1)).build());
      Wait.until(
          "a job with a key is sent",
          () -> {
            var unused = hasty.grid("first").count();
            return own.ends(requests).values().stream().anyMatch(end -> end > 0);
          });
      for (int count : List.of(8, 12)) {
        grow(own, hasty, count, () -> {});
        var calls = IntStream.range(0, 30).mapToObj(i -> hasty.grid("g" + i).count()).toList();
        calls.forEach(
            call -> assertThatThrownBy(call::join).hasCauseInstanceOf(NoReplyException.class));
      }

      hasty.close();
      Tail all = own.newTail(requests);
      all.awaitCount((int) own.ends(requests).values().stream().mapToLong(end -> end).sum());
      assertThat(all.all())
          .filteredOn(job -> job.key() != null)
          .isNotEmpty()
          .extracting(job -> job.partition() - Utils.toPositive(Utils.murmur2(job.key())) % 6)
          .containsOnly(0);
    }
  }

  @Test
  @Tag("ci")
  void pipelinedChangesRunInOrderWhilePartitionsAreAdded() throws Exception {
    try (var own = new Deployment()) {
      own.createTopic(own.topics.requests("wallgrid"), 6, Map.of());
      own.startWorkers();
      PuzzleClient shared = own.closing(withFreshMetadata(own).build());
      List<Grid> grids = IntStream.range(0, 24).mapToObj(i -> shared.grid("g" + i)).toList();
      var versions = new ArrayList<CompletableFuture<Long>>();
      Runnable changeAll =
          () ->
              grids.forEach(
                  grid ->
                      versions.add(
                          grid.send(new Wallgrid.Create(5, true)).thenApply(Reply::version)));
      changeAll.run();
      versions.forEach(CompletableFuture::join);

      for (int count : List.of(8, 12)) {
        grow(own, shared, count, changeAll);
        changeAll.run();
      }

      for (int i = 0; i < versions.size(); i++) {
        assertThat(versions.get(i).join()).isEqualTo(i / grids.size() + 1);
      }
    }
  }

  /**
   * Returns once the client has heard of it, which a job with no key on the last partition shows.
   */
  private static void grow(Deployment kafka, PuzzleClient sender, int count, Runnable meanwhile) {
    String requests = kafka.topics.requests("wallgrid");
    Failures.await(
        kafka.admin.createPartitions(Map.of(requests, NewPartitions.increaseTo(count))).all());
    Wait.forCondition("jobs with no key reach all " + count + " partitions")
        .ignoreExceptions()
        .until(
            () -> {
              meanwhile.run();
              var unused = sender.send(new Wallgrid.Count());
              return kafka.ends(requests).getOrDefault(new TopicPartition(requests, count - 1), 0L)
                  > 0;
            });
  }

  @Test
  @Tag("ci")
  void keysFindARequestTopicThatIsMadeAnewWithFewerPartitions() throws Exception {
    try (var own = new Deployment()) {
      String requests = own.createTopic(own.topics.requests("dice"), 12, Map.of());
      own.createTopic(own.topics.responses("dice"), 1, Map.of());
      PuzzleClient kept = own.closing(withFreshMetadata(own).build());
      assertThat(kept.send("k", new Dice("X"))).isNotDone();
      own.newTail(requests).awaitCount(1);
      own.deleteTopic(requests);
      own.createTopic(requests, 1, Map.of());

      // Over 12 partitions, this key is not on the first.
      assertThat(Utils.toPositive(Utils.murmur2("k".getBytes(UTF_8))) % 12).isPositive();
      Wait.until(
          "a job arrives",
          () -> {
            var unused = kept.send("k", new Dice("X"));
            return own.ends(requests).get(new TopicPartition(requests, 0)) > 0;
          });
    }
  }

  private static PuzzleClient.Builder withFreshMetadata(Deployment kafka) {
    return kafka.client().properties(Map.of("metadata.max.age.ms", "100"));
  }
}
