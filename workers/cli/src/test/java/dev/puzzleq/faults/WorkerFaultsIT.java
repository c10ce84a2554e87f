package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.OwnJar;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerFaultsIT {
  private final Rig rig = new Rig();

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  @Test
  void killedInATransactionAndRestartedWithItsInstanceId(@TempDir Path folder) {
    rig.useOwnPuzzles(OwnJar.ofTheExample(folder));
    Program worker = rig.worker("a");
    rig.startTraffic();
    rig.faults.killInTransaction(worker);
    rig.worker("a").awaitLog("restored \\d+ keys");
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  @Tag("ci")
  void frozenPastItsSessionAndWakingAsAZombie(@TempDir Path folder) {
    rig.useOwnPuzzles(OwnJar.ofTheExample(folder));
    Program zombie = rig.worker("a");
    rig.worker("b");
    rig.awaitSharing(2);
    rig.startTraffic();
    rig.faults.freezeInTransaction(zombie);
    rig.awaitSharing(1);
    zombie.signal("CONT");
    zombie.awaitLog("the group dropped this worker");
    rig.awaitSharing(2);
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  @Tag("ci")
  void aJobThatNeverReturnsIsNamedAndCanBeSkippedAlone() {
    rig.useOwnPuzzles(OwnJar.of(Stubborn.class));
    String requests = rig.createTopic(rig.topics.requests("stubborn"), 1, Map.of());
    for (boolean hang : List.of(false, true, false)) {
      rig.send(rig.job("stubborn", 0, "k", "{'hang':" + hang + "}"));
    }
    Program stuck = rig.launch("a", "--puzzles", "stubborn");

    assertThat(stuck.awaitLog("--skip-job (\\S+)").group(1)).isEqualTo(requests + "-0@1");
    rig.kill(stuck);
    rig.worker("a", "--puzzles", "stubborn", "--skip-job", requests + "-0@1");

    assertThat(rig.tail(rig.topics.responses("stubborn")).awaitCount(3))
        .extracting(reply -> Ledger.outcomeOf(Json.parse(reply.value())))
        .containsExactly("{\"hang\":false}", "INTERNAL", "{\"hang\":false}");
    assertThat(rig.tail(rig.topics.deadLetters()).awaitCount(1)).hasSize(1);
  }

  @Test
  @Tag("slow")
  void scalingFromOneToThreeAndBackUnderBacklog() {
    rig.worker();
    rig.startTraffic();
    rig.traffic().flow(5000);
    List<Program> more = List.of(rig.launch(null), rig.launch(null));
    rig.traffic().send(50_000);
    rig.awaitSharing(3);
    rig.traffic().send(50_000);
    more.forEach(rig::terminate);
    rig.awaitSharing(1);
    rig.checkGuarantees();
  }

  @Test
  @Tag("slow")
  void aRollingRestartBySigterm() {
    List<Program> old =
        List.of(rig.launch("a", "--threads", "2"), rig.launch("b", "--threads", "2"));
    rig.awaitSharing(4);
    rig.startTraffic();
    for (int i = 0; i < 2; i++) {
      assertThat(rig.terminate(old.get(i)).err()).contains("stopping");
      rig.worker(List.of("a", "b").get(i), "--threads", "2");
      rig.awaitProgress();
    }
    rig.checkGuarantees();
  }

  @Test
  @Tag("ci")
  void ofTwoWithOneInstanceIdTheOlderExitsSayingWhy() {
    Program older = rig.worker("same");
    rig.startTraffic();
    rig.worker("same");
    Program.Result exit = rig.awaitExit(older);
    assertThat(exit.status()).isEqualTo(2);
    assertThat(exit.err()).contains("same instance id");
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  @Tag("ci")
  void fencedWithNoRivalItJoinsAgain() {
    Program worker = rig.worker("a");
    rig.startTraffic();
    rig.faults.fenceMember(worker);
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  @Tag("slow")
  void aJoinDuringABacklogOfSlowNinjaJobs() {
    Program first = rig.worker(null, "--puzzles", "ninja");
    String halls = "{'input':'10" + " 1000 0".repeat(10) + "'}";
    Tail replies = rig.tail(rig.topics.responses("ninja"));
    var sent = new AtomicInteger();
    Runnable topUp =
        () ->
            IntStream.range(0, 6)
                .forEach(
                    i -> rig.send(rig.job("ninja", i % 6, "job" + sent.getAndIncrement(), halls)));
    topUp.run();
    Program second = rig.launch(null, "--puzzles", "ninja");
    Wait.until(
        "the second worker gets ninja partitions",
        () -> {
          if (rig.lag("ninja") < 12) {
            topUp.run();
          }
          return Pattern.compile("ninja-0] assigned partitions \\[\\d")
              .matcher(second.err())
              .find();
        });
    assertThat(rig.lag("ninja")).isPositive();
    rig.awaitNoLag("ninja");
    replies.awaitCount(sent.get());
    assertThat(replies.all())
        .hasSize(sent.get())
        .extracting(reply -> new String(reply.key(), UTF_8))
        .doesNotHaveDuplicates();
    assertThat(first.err()).doesNotContain("the group dropped");
  }
}
