package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class VersionsIT {
  private static final int WRITERS = 12;

  private final Rig rig = new Rig();

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  /** The restart lets a worker see the added partitions from its start, too. */
  @Test
  void oneWriterOfEachVersionWinsThroughAKillForwardingAndAddedEventPartitions() {
    Program doomed = rig.launch("a");
    rig.worker("b");
    rig.awaitSharing(2);
    String replyTopic = rig.createReplyTopic("writers");
    Tail replies = rig.newTail(replyTopic);
    long first = rig.ask("wallgrid", "prize", "{'op':'create','n':1000}").get("version").asLong();
    rig.startTraffic();
    var raced = new AtomicInteger();
    var over = new AtomicBoolean();
    var rounds =
        CompletableFuture.runAsync(
            () -> {
              for (; !over.get(); raced.incrementAndGet()) {
                race(raced.get(), first + raced.get(), replyTopic, replies);
              }
            },
            task -> new Thread(task).start());
    Runnable awaitAWholeRace =
        () -> {
          int before = raced.get();
          Wait.until("another race is won", () -> raced.get() > before + 1 || rounds.isDone());
        };

    try {
      awaitAWholeRace.run();
      var more = Map.of(rig.topics.events("wallgrid"), NewPartitions.increaseTo(11));
      Failures.await(rig.admin.createPartitions(more).all());
      rig.faults.killInTransaction(doomed);
      rig.worker("a");
      rig.awaitProgress();
      awaitAWholeRace.run();
    } finally {
      over.set(true);
    }

    rounds.join();
    int won = raced.get();
    assertThat(won).isGreaterThan(1);
    rig.checkGuarantees();
    assertThat(replies.all()).hasSize(won * WRITERS);
    JsonNode shown = rig.ask("wallgrid", "prize", "{'op':'show'}");
    assertThat(shown.get("version").asLong()).isEqualTo(first + won);
    assertThat(shown.at("/result/rows").toString().chars().filter(cell -> cell == '.'))
        .hasSize(won);
  }

  /** Each writer wants a cell of its own. Five in six send to a partition that is not the home. */
  private void race(int round, long version, String replyTopic, Tail replies) {
    for (int writer = 0; writer < WRITERS; writer++) {
      String dig =
          "{'op':'remove','x':%d,'y':%d,'ifVersion':%d}"
              .formatted(2 + round / 900 * WRITERS + writer, 2 + round % 900, version);
      var job = rig.job("wallgrid", (round + writer) % 6, "prize", dig);
      job.headers().add(HeaderNames.REPLY_TOPIC, replyTopic.getBytes(UTF_8));
      rig.send(job);
    }
    List<JsonNode> answers =
        replies.awaitCount((round + 1) * WRITERS).stream()
            .skip((long) round * WRITERS)
            .map(reply -> Json.parse(reply.value()))
            .toList();
    assertThat(answers).allMatch(reply -> reply.findValue("version").asLong() == version + 1);
    assertThat(answers)
        .map(reply -> reply.at("/error/code").asString("ok"))
        .containsOnly("ok", "VERSION_CONFLICT")
        .containsOnlyOnce("ok");
  }

  @Test
  @Tag("slow")
  void aMillionGridsMadeAndDeletedLeaveNoMemoryBehind() {
    rig.monitorWorkers();
    Program worker = rig.worker(null, "--puzzles", "wallgrid");
    PuzzleClient client = rig.closing(rig.client().build());
    makeAndDelete(client, 0, 100_000);
    long before = rig.monitor(worker).liveHeapBytes();

    makeAndDelete(client, 100_000, 1_100_000);

    long grown = rig.monitor(worker).liveHeapBytes() - before;
    System.out.println("the live heap grew by " + grown + " bytes");
    assertThat(grown).as("under half of one long for each name").isLessThan(4_000_000);
  }

  private static void makeAndDelete(PuzzleClient client, int from, int to) {
    for (int start = from; start < to; start += 5000) {
      var replies = new ArrayList<CompletableFuture<?>>();
      List<Grid> grids =
          IntStream.range(start, start + 5000).mapToObj(i -> client.grid("grid" + i)).toList();
      grids.forEach(grid -> replies.add(grid.create(3)));
      grids.forEach(grid -> replies.add(grid.delete()));
      replies.forEach(CompletableFuture::join);
    }
  }
}
