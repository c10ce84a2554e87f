package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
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
    callers.sendExpecting("error", 1, "add", KEY, "x");
    callers.send(1, "add");
    sim.checkGuarantees("a retry, and a key used for other bytes");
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
  void aStreamTenWindowsLongKeepsAsManyReceiptsAsOneWindowAndInTheEndNone() {
    sim.start("a");
    for (int minute = 0; minute < 100; minute++) {
      callers.send(minute % 6, "add", KEY, "x" + minute);
      sim.runFor(Duration.ofMinutes(1));
      assertThat(sim.gauge("receipts")).isBetween(Math.min(9.0, minute + 1), 11.0);
    }
    assertThat(receiptKeysInTheTopic()).isLessThan(20);
    sim.runFor(Simulation.WINDOW);
    assertThat(sim.gauge("receipts")).isZero();
    sim.checkGuarantees("a long stream");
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

  @Test
  void jobsWithNoKeyWriteOnlyWhatTheFirstFormatHas() {
    sim.start("a");
    IntStream.range(0, 12).forEach(i -> callers.send(i % 6, "add"));
    sim.checkGuarantees("no keys");
    assertThat(kafka.committed(Simulation.STATE))
        .isNotEmpty()
        .allMatch(slot -> slot.record().value()[0] == 1);
  }
}
