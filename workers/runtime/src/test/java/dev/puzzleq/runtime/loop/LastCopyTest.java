package dev.puzzleq.runtime.loop;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.runtime.cluster.CannotRun;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A state topic that retention eats, under a worker that holds the state. */
class LastCopyTest {
  private static final int KEYS = 90;
  private static final List<TopicPartition> HOMES =
      List.of(new TopicPartition(Simulation.STATE, 0), new TopicPartition(Simulation.STATE, 1));

  private final Simulation sim = new Simulation(0, true);
  private final FakeKafka kafka = sim.kafka;
  private List<Callers.Sent> first;

  @BeforeEach
  void storeKeysAndReceipts() {
    sim.start("a");
    first =
        IntStream.range(0, KEYS)
            .mapToObj(key -> sim.callers.send(key, "add", HeaderNames.IDEMPOTENCY_KEY, "x"))
            .toList();
    sim.runUntilLagIsZero();
  }

  private void loseCompaction() {
    kafka.configs.put(Simulation.STATE, Map.of("cleanup.policy", "delete"));
  }

  private void checkThatARestoreFindsAll() {
    kafka.onCall = call -> {};
    sim.restartAll();
    first.forEach(sim.callers::sendAgain);
    IntStream.range(0, KEYS).forEach(key -> sim.callers.send(key, "add"));
    sim.checkGuarantees("state that was written again");
  }

  @Test
  void whatRetentionHasDeletedIsWrittenAgainOnceAndInSmallTransactions() {
    kafka.largestTransaction = 0;
    HOMES.forEach(kafka::deleteRecords);
    sim.runFor(Duration.ofSeconds(20));
    int written = kafka.committed(Simulation.STATE).size();
    sim.restartAll();
    sim.runFor(Duration.ofMinutes(1));

    assertThat(kafka.committed(Simulation.STATE)).hasSize(written);
    assertThat(kafka.largestTransaction).isBetween(1L, (long) Simulation.BATCH_BYTES);
    checkThatARestoreFindsAll();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void allIsWrittenAnewBeforeRetentionStrikesSoTheWorkerNeedNotLiveToSeeIt(boolean stopsAtOnce) {
    List<Integer> ends = HOMES.stream().map(home -> kafka.log(home).size()).toList();
    loseCompaction();
    if (stopsAtOnce) {
      sim.members.get(0).loop().finish();
    } else {
      sim.runFor(Duration.ofSeconds(20));
    }
    HOMES.forEach(home -> kafka.logStarts.put(home, (long) ends.get(home.partition())));
    checkThatARestoreFindsAll();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWorkerWritesItsCopyBeforeItStopsOrGivesAPartitionUp(boolean stops) {
    HOMES.forEach(kafka::deleteRecords);
    Simulation.Member worker = sim.members.get(0);
    if (stops) {
      worker.loop().finish();
    } else {
      sim.step(sim.start("b"));
      sim.step(worker);
      sim.runFor(Duration.ofSeconds(20));
    }
    checkThatARestoreFindsAll();
  }

  @ParameterizedTest
  @ValueSource(strings = {"send", "flush", "commitTransaction", "after commitTransaction"})
  void theWritingOutlastsFailuresAndJobs(String failing) {
    HOMES.forEach(kafka::deleteRecords);
    var calls = new AtomicInteger();
    var left = new AtomicInteger(4);
    kafka.onCall =
        call -> {
          if (call.equals(failing)
              && calls.incrementAndGet() % 3 == 0
              && left.getAndDecrement() > 0) {
            sim.sendSome(5);
            throw new TimeoutException("injected");
          }
        };
    sim.runFor(Duration.ofMinutes(1));
    assertThat(left).hasValueLessThanOrEqualTo(0);
    checkThatARestoreFindsAll();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatNobodyWroteAgainIsRefused(boolean all) {
    TopicPartition home = HOMES.get(1);
    kafka.logStarts.put(home, all ? kafka.log(home).size() : kafka.log(home).size() / 2L);
    sim.restartAll();
    assertThatThrownBy(() -> sim.runFor(Duration.ofSeconds(10)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("records have been deleted from " + home);
  }

  @Test
  void everyHomeIsWrittenAgainThoughEachBatchAddsAReceiptToTheFirst() {
    HOMES.forEach(kafka::deleteRecords);
    var jobs = new AtomicInteger();
    kafka.onCall =
        call -> {
          if (call.equals("after commitTransaction")) {
            sim.callers.send(
                Callers.keyAtHomeOn(0),
                "add",
                HeaderNames.IDEMPOTENCY_KEY,
                "y" + jobs.incrementAndGet());
          }
        };
    sim.runUntil("the load has lasted", () -> jobs.get() > 200);
    checkThatARestoreFindsAll();
  }

  @Test
  void whatIsDeletedUnderARestoreIsRefused() {
    kafka.compact(Simulation.STATE);
    sim.restartAll();
    var polls = new AtomicInteger();
    kafka.slotsPerPoll = 1;
    kafka.onCall =
        call -> {
          if (call.equals("poll state") && polls.incrementAndGet() == 3) {
            kafka.deleteRecords(
                HOMES.stream().min(comparing(home -> kafka.log(home).size())).orElseThrow());
          }
        };
    assertThatThrownBy(() -> sim.runFor(Duration.ofSeconds(10)))
        .isInstanceOf(CannotRun.class)
        .hasMessageContaining("records have been deleted");
  }
}
