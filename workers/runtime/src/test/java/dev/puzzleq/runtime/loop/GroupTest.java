package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

/** Workers joining, leaving and dying. */
class GroupTest {
  private final Simulation sim = new Simulation(0, true);
  private final FakeKafka kafka = sim.kafka;
  private final Callers callers = sim.callers;

  @Test
  void theOlderOfTwoWithOneInstanceIdStopsWithoutFencingTheNewer() {
    Simulation.Member older = sim.startReady("same");
    Simulation.Member newer = sim.start("same");
    kafka.once("send", () -> IntStream.range(0, 3).forEach(i -> sim.step(newer)));
    sim.sendSome(20);
    assertThatThrownBy(() -> IntStream.range(0, 100).forEach(i -> sim.step(older)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("same instance id");
    assertThat(kafka.epochs).containsEntry(Simulation.ids("same").transactionalId(), 2);
    sim.members.remove(older);
    sim.checkGuarantees("one instance id");
  }

  @Test
  void aNewcomerIsNotReadyUntilItHasBeenGivenItsPartitions() {
    Simulation.Member first = sim.startReady("a");
    Simulation.Member newcomer = sim.start("b");
    IntStream.range(0, 100).forEach(i -> sim.step(newcomer));
    assertThat(newcomer.consumer().owned()).isEmpty();
    assertThat(newcomer.loop().isReady()).isFalse();
    sim.step(first);
    sim.runUntil("the newcomer is ready", newcomer.loop()::isReady);
    assertThat(newcomer.consumer().owned()).isNotEmpty();
  }

  /** A second request could come as the rebalance ends, and start another. */
  @Test
  void aNewcomerAsksToRejoinOnceForARebalance() {
    sim.startReady("a");
    Simulation.Member newcomer = sim.start("b");
    IntStream.range(0, 100).forEach(i -> sim.step(newcomer));

    assertThat(newcomer.consumer().askedToRejoin).isOne();
  }

  @Test
  void aSpareWorkerIsReady() {
    List.of("a", "b", "c").forEach(sim::startReady);
    assertThat(sim.startReady("spare").consumer().owned()).isEmpty();
  }

  @Test
  void givingUpAPartitionCommitsTheBatchAndReadsNoOtherStateAgain() {
    sim.batchBytes = 20_000;
    Simulation.Member first = sim.startReady("a");
    IntStream.range(0, 40).forEach(i -> callers.send(Callers.keyAtHomeOn(i % 2), "add"));
    sim.step(first);
    assertThat(kafka.open).as("a transaction that was begun early").isNotEmpty();
    Simulation.Member newcomer = sim.start("b");
    sim.step(newcomer);
    IntStream.range(0, 100).forEach(i -> sim.step(first));
    assertThat(first.consumer().owned()).hasSize(2);
    assertThat(sim.count("aborts")).isZero();
    assertThat(sim.count("restored.records")).isZero();
    sim.checkGuarantees("a join");
  }

  @Test
  void aSurvivorDoesNotWaitForADeadWorkersTransactionToTimeOut() {
    Simulation.Member victim = sim.startReady("a");
    Callers.Sent job = callers.send(Callers.keyAtHomeOn(0), "add");
    kafka.once(
        "commitTransaction",
        () -> {
          kafka.evict(victim.consumer());
          sim.start("b");
          throw new Simulation.Killed();
        });
    assertThat(sim.waitOf(job)).isLessThan(Duration.ofSeconds(1));
    sim.checkGuarantees("a takeover");
  }

  @Test
  void aLiveMembersTransactionIsNeverFenced() {
    sim.startReady("a");
    String id = Simulation.ids("a").transactionalId();
    String ofAnotherPuzzle = Simulation.TOPICS.transactionalIdPrefix() + "gone.dice.0";
    kafka.open.put(id, new FakeKafka.Transaction());
    kafka.open.put(ofAnotherPuzzle, new FakeKafka.Transaction());
    kafka.open.put(Simulation.ids("gone").transactionalId(), new FakeKafka.Transaction());
    sim.startReady("b");
    assertThat(kafka.open).containsOnlyKeys(id, ofAnotherPuzzle);
  }

  @Test
  void aWorkerThatWasDroppedReadsOnlyWhatOthersWroteMeanwhile() {
    Simulation.Member worker = sim.startReady("a");
    int key = Callers.keyAtHomeOn(1);
    IntStream.range(0, 50).forEach(i -> callers.send(key, "add"));
    sim.runUntilLagIsZero();
    sim.restartAll();
    callers.send(key, "add");
    sim.runUntilLagIsZero();
    double readBefore = sim.count("restored.records");
    kafka.evict(sim.members.set(0, worker).consumer());
    callers.send(key, "add");
    sim.checkGuarantees("dropped and taken back");
    assertThat(sim.count("restored.records") - readBefore)
        .as("one entry and one position")
        .isEqualTo(2);
  }

  @Test
  void aWorkerThatWasAwayLongerThanTombstonesLastReadsEverything() {
    Simulation.Member worker = sim.startReady("a");
    int key = Callers.keyAtHomeOn(1);
    callers.send(key, "add");
    sim.runUntilLagIsZero();
    sim.restartAll();
    callers.send(key, "clear");
    sim.runUntilLagIsZero();
    kafka.compact(Simulation.STATE);
    kafka.evict(sim.members.set(0, worker).consumer());

    callers.send(key, "add");
    sim.checkGuarantees("away for long");
  }

  @Test
  void aRefusalInsideARevocationIsTheWorkersReasonToStop() {
    sim.batchBytes = 1 << 20;
    Simulation.Member worker = sim.startReady("a");
    IntStream.of(0, 1).forEach(home -> callers.send(Callers.keyAtHomeOn(home), "add"));
    sim.step(worker);
    kafka.create(Simulation.STATE);
    sim.step(sim.start("b"));

    assertThatThrownBy(() -> sim.step(worker))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("was deleted under this worker");
  }

  @Test
  void anUnknownOutcomeIsSettledByTheTailOfItsOwnLane() {
    sim.startReady("a");
    sim.sendSome(200);
    sim.runUntilLagIsZero();
    kafka.once(
        "after commitTransaction",
        () -> {
          throw new TimeoutException("the answer was lost");
        });
    callers.send(Callers.keyAtHomeOn(1), "add");
    sim.runUntilLagIsZero();
    callers.send(Callers.keyAtHomeOn(1), "add");
    sim.checkGuarantees("an unknown outcome");
    assertThat(sim.count("restored.records")).as("one entry and one position").isEqualTo(2);
  }
}
