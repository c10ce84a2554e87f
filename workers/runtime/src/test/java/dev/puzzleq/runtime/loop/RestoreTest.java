package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes that cannot start, and state that is not what it was. */
class RestoreTest {
  private final Simulation sim = new Simulation(0, true);
  private final FakeKafka kafka = sim.kafka;
  private final Callers callers = sim.callers;

  private void hangOffsets() {
    var hanging = new FakeKafka.Transaction();
    hanging.began = Duration.ofDays(1).toNanos();
    hanging.offsets.put(new TopicPartition(Simulation.REQUESTS, 0), new OffsetAndMetadata(1));
    kafka.open.put("hanging", hanging);
  }

  @Test
  void aRestoreThatCannotReachTheEndHoldsUpNoOtherLaneAndThenFailsLoudly() {
    kafka.append(
        new ProducerRecord<>(Simulation.STATE, 0, new byte[1], new byte[1]),
        new FakeKafka.Transaction());
    Simulation.Member worker = sim.start("a");
    assertThat(sim.waitOf(callers.send(Callers.keyAtHomeOn(1), "add")))
        .isLessThan(Duration.ofSeconds(2));
    sim.runFor(Duration.ofSeconds(1));
    assertThat(sim.gauge("partitions.waiting", "for", "state")).isEqualTo(2);
    assertThatThrownBy(() -> sim.runFor(Duration.ofMinutes(10)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("stuck at offset 0");
    assertThat(worker.loop().isReady()).isFalse();
    assertThat(Duration.ofNanos(worker.consumer().longestGap)).isLessThan(Duration.ofSeconds(1));
  }

  @Test
  void offsetsThatStayUndecidedAreNotWaitedForInSilence() {
    hangOffsets();
    sim.start("a");
    sim.runFor(Duration.ofSeconds(1));
    assertThat(sim.gauge("partitions.waiting", "for", "offset")).isEqualTo(1);
    assertThatThrownBy(() -> sim.runFor(Duration.ofMinutes(3)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("stays undecided");
  }

  @Test
  void anOutageIsNotTakenForOffsetsThatStayUndecided() {
    hangOffsets();
    sim.start("a");
    sim.runFor(Duration.ofSeconds(1));
    kafka.frozenUntil = kafka.now + Duration.ofMinutes(3).toNanos();
    sim.runFor(Duration.ofSeconds(190));
    kafka.fence("hanging");
    sim.sendSome(10);
    sim.checkGuarantees("an outage");
  }

  @Test
  void aRestoreThatOutlastsTombstonesIsDoneAgain() {
    sim.start("a");
    callers.send(Callers.keyAtHomeOn(1), "add");
    sim.runUntilLagIsZero();
    sim.restartAll();
    var late = new AtomicBoolean(true);
    kafka.onCall =
        call ->
            kafka.pass(
                call.equals("poll state") && late.getAndSet(false)
                    ? Duration.ofHours(2)
                    : Duration.ZERO);
    callers.send(Callers.keyAtHomeOn(1), "add");
    sim.checkGuarantees("a slow restore");
    assertThat(sim.count("restored.records")).as("an entry and a position, twice").isEqualTo(4);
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
        .hasMessageContaining("not on its key's home partition");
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
