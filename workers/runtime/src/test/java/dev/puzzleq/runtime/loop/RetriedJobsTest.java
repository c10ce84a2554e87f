package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.runtime.state.Home;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

/** Receipts and deadlines over time. */
class RetriedJobsTest {
  private static final String KEY = HeaderNames.IDEMPOTENCY_KEY;

  private final Simulation sim = new Simulation(0, true);
  private final FakeKafka kafka = sim.kafka;
  private final Callers callers = sim.callers;

  private long receiptKeysInTheTopic() {
    return kafka.committed(Simulation.STATE).stream()
        .map(slot -> slot.record().key())
        .filter(key -> key[0] == 'R')
        .map(Bytes::wrap)
        .distinct()
        .count();
  }

  @Test
  void aReceiptOutlivesItsKeysStateAndARestore() {
    sim.start("a");
    Callers.Sent first = callers.send(1, "add", KEY, "x");
    callers.send(1, "clear");
    sim.runUntilLagIsZero();
    sim.restartAll();
    callers.sendAgain(first);
    callers.sendExpecting("error", 1, "clear", KEY, "x");
    callers.send(1, "add");
    sim.checkGuarantees("a retry, and a key used for another request");
    assertThat(
            callers
                .replies()
                .filter(slot -> slot.record().headers().lastHeader(HeaderNames.REPLAYED) != null))
        .hasSize(1);
  }

  @Test
  void anOutageOfTheWorkersDoesNotUseUpTheWindow() {
    sim.start("a");
    Callers.Sent first = callers.send(2, "add", KEY, "x");
    sim.runUntilLagIsZero();
    IntStream.range(0, 20).forEach(i -> callers.send(2, "slow"));
    callers.sendAgain(first);
    kafka.pass(Duration.ofMinutes(30));
    sim.restartAll();
    sim.checkGuarantees("a retry that waited out an outage");
  }

  @Test
  void aReceiptIsKeptWhileItsRetryWaitsToBeForwardedByAnotherWorker() {
    sim.batchBytes = 1 << 20;
    List.of("a", "b").forEach(sim::startReady);
    Simulation.Member forwarder = sim.startReady("c");
    Callers.Sent first = callers.send(2, "add", KEY, "x");
    sim.runUntilLagIsZero();
    callers.sendAgain(first);
    sim.members.remove(forwarder);
    sim.runFor(Simulation.WINDOW.multipliedBy(2));
    sim.members.add(forwarder);
    sim.checkGuarantees("a retry that waited to be forwarded");
  }

  @Test
  void aStreamTenWindowsLongUsesTheSameRoomAgainInTheHeapAndInTheTopic() {
    sim.limits = new Home.Limits(1 << 20, 2000, Long.MAX_VALUE, Simulation.WINDOW);
    sim.start("a");
    for (int minute = 0; minute < 100; minute++) {
      callers.send(minute % 6, "add", KEY, "x" + minute);
      sim.runFor(Duration.ofMinutes(1));
      assertThat(sim.gauge("receipts")).isBetween(Math.min(10.0, minute + 1), 36.0);
    }
    assertThat(receiptKeysInTheTopic()).isLessThan(20);
    sim.runFor(Simulation.WINDOW);
    assertThat(sim.gauge("receipts.used.ratio")).isZero();
    sim.checkGuarantees("a long stream");
  }

  @Test
  void aStalledPartitionDoesNotStopReceiptsFromMakingRoom() {
    sim.limits = new Home.Limits(1 << 20, 3000, Long.MAX_VALUE, Duration.ofSeconds(10));
    var stalling = new FakeKafka.Transaction();
    kafka.append(new ProducerRecord<>(Simulation.REQUESTS, 2, new byte[1], new byte[1]), stalling);
    sim.start("a");
    for (int second = 0; second < 300; second++) {
      sim.waitOf(callers.send(Callers.keyAtHomeOn(0), "add", KEY, "x" + second));
      sim.runFor(Duration.ofSeconds(1));
    }
    callers.checkReplies("beside a stalled partition");
  }

  @Test
  void aForgedArrivalTimeDropsNoReceipt() {
    sim.start("a");
    Callers.Sent first = callers.send(0, "add", KEY, "x");
    Callers.Sent forged = callers.send(0, "add");
    forged.record().headers().add("puzzleq_arrived", HexFormat.of().parseHex("8000000000000001"));
    sim.runFor(Simulation.WINDOW.plusSeconds(5));
    assertThat(sim.gauge("receipts")).as("the receipt of %s", first).isOne();
  }

  @Test
  void aFailureThatTheStateCausedIsReplayed() {
    sim.start("a");
    Callers.Sent first = callers.send(1, "add to some", KEY, "x");
    callers.send(1, "add");
    sim.runUntilLagIsZero();
    sim.restartAll();
    callers.sendAgain(first);
    callers.send(1, "add");
    sim.checkGuarantees("a retry of a job that failed");
  }

  @Test
  void theRetryOfAChangeThatReplacesTheStateIsReplayedForADay() {
    sim.start("a");
    Callers.Sent first = callers.send(0, "clear", KEY, "x");
    for (int hour = 0; hour < 23; hour++) {
      callers.send(0, "add");
      sim.runFor(Duration.ofSeconds(2));
      kafka.pass(Duration.ofHours(1));
    }
    callers.sendAgain(first);
    callers.send(0, "add");
    sim.checkGuarantees("a late retry");
  }

  @Test
  void aFullQuotaRefusesNoDeletionAndLendsItsReceiptFromTheEntriesQuota() {
    sim.limits = new Home.Limits(2000, 1, Long.MAX_VALUE, Simulation.WINDOW);
    sim.start("a");
    callers.sendExpecting("error", 0, "add", KEY, "refused");
    callers.send(0, "add");
    callers.send(0, "clear", KEY, "let through");
    sim.checkGuarantees("a deletion under a full quota");

    for (int i = 0; i < 100; i++) {
      callers.send(0, "add");
      callers.send(0, "clear", KEY, "x" + i);
    }
    sim.runFor(Duration.ofSeconds(5));
    assertThat(sim.gauge("receipts")).as("they cannot grow without bound").isBetween(10.0, 40.0);
  }

  @Test
  void aJobPastItsDeadlineIsNotRunButItsReceiptIsStillGiven() {
    sim.startReady("a");
    String soon = String.valueOf(kafka.millis() + 1000);
    Callers.Sent first = callers.send(0, "add", KEY, "x", HeaderNames.DEADLINE, soon);
    sim.runFor(Duration.ofSeconds(2));
    callers.sendAgain(first);
    callers.sendExpecting("error", 0, "add", HeaderNames.DEADLINE, soon);
    callers.send(0, "add");
    sim.checkGuarantees("deadlines");
  }
}
