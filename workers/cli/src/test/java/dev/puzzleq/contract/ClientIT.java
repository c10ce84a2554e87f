package dev.puzzleq.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.NoReplyException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.ContestText;
import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.Saper;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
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
  void closingFailsWhatIsPendingAndWhatFollows() {
    KAFKA.createTopic(KAFKA.topics.requests("closed"), 1, Map.of());
    KAFKA.createTopic(KAFKA.topics.responses("closed"), 1, Map.of());
    PuzzleClient closing = KAFKA.client().build();
    var pending = closing.send(new ContestText("closed", ""));
    closing.close();
    assertThatThrownBy(pending::join).hasMessageContaining("closed");
    assertThatThrownBy(closing.send(new Dice("X"))::join)
        .hasMessageContaining("the client is closed");
  }
}
