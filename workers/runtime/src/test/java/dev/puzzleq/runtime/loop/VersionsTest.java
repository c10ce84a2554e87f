package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Conditions, versions and events. Every other simulation checks versions and events as well. */
class VersionsTest {
  private final Simulation sim = new Simulation(0, true);
  private final Callers callers = sim.callers;

  @BeforeEach
  void makeVersion2() {
    sim.start("a");
    callers.send(0, "add");
    callers.send(0, "add");
  }

  private Value replyTo(Callers.Sent job) {
    sim.checkGuarantees("versions");
    return Callers.body(callers.replyTo(job).orElseThrow());
  }

  @ParameterizedTest
  @ValueSource(strings = {"ifVersion", "if_version", "IfVersion", "IF-VERSION"})
  void ofManyWritersWithOneConditionOneSucceeds(String name) {
    sim.start("b");
    callers.moreFields = ",\"" + name + "\":2";
    Callers.Sent winner = callers.send(0, "add");
    var losers = Stream.generate(() -> callers.sendExpecting("error", 0, "add")).limit(7).toList();
    sim.step(20);
    sim.restartAll();

    assertThat(replyTo(winner).get("version").asLong()).isEqualTo(3);
    assertThat(losers)
        .extracting(job -> JobError.read(replyTo(job).get("error")))
        .allMatch(error -> error.code().equals("VERSION_CONFLICT") && error.version() == 3);
  }

  @Test
  void anEventsTopicThatIsMadeAgainWithTooFewPartitionsStopsTheWorker() {
    sim.runUntilLagIsZero();
    sim.kafka.create(Simulation.EVENTS);
    sim.kafka.fewerPartitions.put(Simulation.EVENTS, 1);
    assertThatThrownBy(() -> sim.runFor(Duration.ofMinutes(1)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining(Simulation.EVENTS + " needs a partition for each");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aConditionThatCanNeverHoldAgainNeedsNoReceipt(boolean deleted) {
    if (deleted) {
      callers.send(0, "clear");
    }
    callers.moreFields = ",\"ifVersion\":1";
    Callers.Sent late = callers.sendExpecting("error", 0, "add", HeaderNames.IDEMPOTENCY_KEY, "x");
    callers.moreFields = "";
    callers.send(0, "add");
    callers.sendAgain(late);
    sim.checkGuarantees("a retry that fails again by itself");
    assertThat(sim.kafka.committed(Simulation.STATE))
        .noneMatch(slot -> slot.record().key()[0] == 'R');
  }

  @Test
  void aConflictWithAVersionThatIsYetToComeLeavesAReceipt() {
    callers.moreFields = ",\"ifVersion\":3";
    Callers.Sent early = callers.sendExpecting("error", 0, "add", HeaderNames.IDEMPOTENCY_KEY, "x");
    callers.moreFields = "";
    callers.send(0, "add");
    callers.sendAgain(early);
    sim.checkGuarantees("a retry that would now meet its condition");
    assertThat(callers.replies().map(Callers::body).filter(reply -> reply.has("error")))
        .extracting(reply -> reply.get("error").get("version").asLong())
        .containsExactly(2L, 2L);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0 | \"ifVersion\":0 | INVALID_REQUEST ifVersion",
        "0 | \"if_version\":-2 | INVALID_REQUEST if_version",
        "0 | \"ifVersion\":2.5 | INVALID_REQUEST ifVersion",
        "0 | \"ifVersion\":true | INVALID_REQUEST ifVersion",
        "0 | \"ifVersion\":1e30 | INVALID_REQUEST ifVersion",
        "0 | \"ifVersion\":2,\"if_version\":1 | INVALID_REQUEST if",
        "1 | \"ifVersion\":1 | NOT_FOUND"
      })
  void aConditionThatCannotHoldChangesNothing(int key, String fields, String expected) {
    callers.moreFields = "," + fields;
    JobError error =
        JobError.read(replyTo(callers.sendExpecting("error", key, "add")).get("error"));
    assertThat(error.code() + " " + error.field()).startsWith(expected);
  }

  @Test
  void aNameThatIsMadeAgainAfterCompactionAndARestoreStartsAboveItsOldVersions() {
    callers.send(0, "clear");
    sim.runUntilLagIsZero();
    sim.kafka.compact(Simulation.STATE);
    sim.restartAll();
    assertThat(replyTo(callers.send(0, "add")).get("version").asLong()).isEqualTo(4);
  }

  @Test
  void aReadOnlyJobChangesNothingEvenIfItIsForwardedOrHasAWritersIdempotencyKey() {
    int forwarded =
        IntStream.range(0, 99)
            .filter(key -> Callers.homeOf(key) != key % FakeKafka.PARTITIONS)
            .findFirst()
            .orElseThrow();
    callers.send(forwarded, "add", HeaderNames.IDEMPOTENCY_KEY, "x");
    for (String op : List.of("add", "clear", "puzzleq.delete", "puzzleq.restore", "perhaps add")) {
      Callers.Sent job =
          callers.sendExpecting(
              "error", forwarded, op, HeaderNames.READ_ONLY, "", HeaderNames.IDEMPOTENCY_KEY, "x");
      assertThat(replyTo(job).get("error").get("code").asString()).as(op).isEqualTo("FORBIDDEN");
    }
    callers.moreFields = ",\"version\":99";
    Callers.Sent lift =
        callers.sendWithNoKey("error", "puzzleq.restore", HeaderNames.READ_ONLY, "");
    assertThat(replyTo(lift).get("error").get("code").asString()).isEqualTo("FORBIDDEN");
  }

  @ParameterizedTest
  @CsvSource({"puzzleq_read-only, 2", "other, 1"})
  void noEventSpansAReadOnlyJob(String header, int events) {
    sim.runUntilLagIsZero();
    int before = sim.kafka.committed(Simulation.EVENTS).size();
    callers.send(0, "add");
    callers.sendExpecting("3", 0, "look", header, "");
    callers.send(0, "add");
    sim.runUntilLagIsZero();

    assertThat(sim.kafka.committed(Simulation.EVENTS)).hasSize(before + events);
  }

  @Test
  void changesThatFollowEachOtherShareAnEventAsFarAsItsTopicHasRoom() {
    sim.kafka.configs.put(Simulation.EVENTS, Map.of("max.message.bytes", "4000"));
    Callers.Sent tooLoud = callers.sendExpecting("error", 0, "loud");
    assertThat(replyTo(tooLoud).get("error").get("message").asString()).contains("events topic");
    assertThat(sim.kafka.committed(Simulation.EVENTS)).hasSize(1);
  }
}
