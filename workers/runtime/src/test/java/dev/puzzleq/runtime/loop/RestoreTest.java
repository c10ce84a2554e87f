package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes that cannot start, and state that is not what it was. */
class RestoreTest {
  @RegisterExtension final Logged log = new Logged();

  private final Simulation sim = new Simulation(0, true);
  private final FakeKafka kafka = sim.kafka;
  private final Callers callers = sim.callers;

  @Test
  void aRestoreThatCannotReachTheEndHoldsUpNoOtherLaneAndSaysSo() {
    kafka.append(
        new ProducerRecord<>(Simulation.STATE, 0, new byte[1], new byte[1]),
        new FakeKafka.Transaction());
    Simulation.Member worker = sim.start("a");
    assertThat(sim.waitOf(callers.send(Callers.keyAtHomeOn(1), "add")))
        .isLessThan(Duration.ofSeconds(2));
    sim.runFor(Duration.ofSeconds(1));
    assertThat(sim.gauge("partitions.waiting", "for", "state")).isEqualTo(2);
    sim.runFor(Duration.ofMinutes(1));
    assertThat(log.lines).anyMatch(line -> line.contains("look for a hanging transaction"));
    assertThat(sim.gauge("restore.remaining")).isPositive();
    assertThat(worker.loop().isReady()).isFalse();
    assertThat(Duration.ofNanos(worker.consumer().longestGap)).isLessThan(Duration.ofSeconds(1));
  }

  @Test
  void aRestoreWhoseEndIsTakenBackAsksForItAgain() {
    var partition = new TopicPartition(Simulation.STATE, 1);
    kafka.append(
        new ProducerRecord<>(Simulation.STATE, 1, new byte[1], new byte[1]),
        new FakeKafka.Transaction());
    Simulation.Member worker = sim.start("a");
    sim.runFor(Duration.ofSeconds(2));

    kafka.log(partition).clear();
    sim.runFor(Duration.ofMinutes(1));

    assertThat(worker.loop().isReady()).isTrue();
  }

  @Test
  void aRestoreSurvivesACompaction() {
    sim.start("a");
    callers.send(Callers.keyAtHomeOn(1), "add");
    sim.runUntilLagIsZero();
    sim.restartAll();
    kafka.once("poll state", () -> kafka.compact(Simulation.STATE));
    callers.send(Callers.keyAtHomeOn(1), "add");
    sim.checkGuarantees("a compaction under a restore");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLeaderThatMissedTombstonesIsRefusedUnlessItsStateIsRightAllTheSame(boolean madeAgain) {
    int key = Callers.keyAtHomeOn(1);
    sim.start("a");
    callers.send(key, "add");
    sim.runUntilLagIsZero();
    Runnable comeBackAndLead = kafka.takeReplicaAway(new TopicPartition(Simulation.STATE, 1));
    callers.send(key, "clear");
    if (madeAgain) {
      callers.send(key, "add");
    }
    sim.runUntilLagIsZero();
    kafka.compact(Simulation.STATE);
    comeBackAndLead.run();
    sim.restartAll();
    Callers.Sent job = callers.send(key, "add");

    if (madeAgain) {
      sim.checkGuarantees("a stale record that a later one overwrites");
    } else {
      assertThatThrownBy(() -> sim.waitOf(job))
          .isInstanceOf(CannotRun.class)
          .hasMessageContainingAll(
              Simulation.STATE + "-1 does not hold the state",
              "another replica",
              "To start afresh");
    }
  }

  @Test
  void aLostRecordIsRefused() {
    sim.start("a");
    callers.send(Callers.keyAtHomeOn(1), "add");
    sim.runUntilLagIsZero();
    kafka.log(new TopicPartition(Simulation.STATE, 1)).set(0, new FakeKafka.Slot(null, null, 0));
    sim.restartAll();
    assertThatThrownBy(() -> sim.step(100)).hasMessageContaining("does not hold the state");
  }

  @ParameterizedTest
  @ValueSource(strings = {"offsets", "offsetsOf", "describe", "group", "poll state"})
  void aQuestionThatTimesOutIsAskedAgainAndCostsNoProducer(String question) {
    sim.start("a");
    sim.sendSome(20);
    sim.runUntilLagIsZero();
    sim.restartAll();
    String producer = Simulation.ids(sim.members.get(0).name()).transactionalId();
    var failures = new AtomicInteger(3);
    kafka.onCall =
        call -> {
          if (call.equals(question) && failures.getAndDecrement() > 0) {
            throw new TimeoutException("injected");
          }
        };

    sim.runUntil("the worker is ready", sim.members.get(0).loop()::isReady);
    assertThat(failures).hasValueLessThan(0);
    assertThat(sim.count("aborts")).isZero();
    assertThat(kafka.epochs).containsEntry(producer, 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void nothingIsAcknowledgedOnceTheStateTopicHasBeenMadeAgain(int jobsBefore) {
    sim.startReady("a");
    sim.sendSome(jobsBefore);
    sim.runUntilLagIsZero();
    kafka.create(Simulation.STATE);
    Callers.Sent job = callers.send(Callers.keyAtHomeOn(0), "add");
    assertThatThrownBy(() -> sim.waitOf(job))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("was deleted under this worker");
    assertThat(callers.replyTo(job)).isEmpty();
  }

  @Test
  void anEntryOnAnotherPartitionThanItsHomeIsRefused() {
    sim.start("a");
    callers.send(Callers.keyAtHomeOn(1), "add");
    sim.runUntilLagIsZero();
    ProducerRecord<byte[], byte[]> entry = kafka.committed(Simulation.STATE).get(0).record();
    kafka.append(new ProducerRecord<>(Simulation.STATE, 0, entry.key(), entry.value()), null);
    sim.restartAll();
    assertThatThrownBy(() -> sim.step(100))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("belongs on partition 1 of 2");
  }

  /** Tally keeps no entry 0, and here it also goes to the limits of what an entry can be. */
  @ParameterizedTest
  @ValueSource(strings = {"last entry", "fail: past the last entry", "fail: huge entry"})
  void aNewPuzzlesOddEntryWorksOrFailsThatOneJob(String op) {
    sim.start("a");
    List.of("add", op, "add").forEach(each -> callers.send(0, each));
    sim.checkGuarantees(op);
    sim.restartAll();
    callers.send(0, "add");
    sim.checkGuarantees(op + ", then a restore");
    assertThat(sim.count("aborts")).isZero();
  }
}
