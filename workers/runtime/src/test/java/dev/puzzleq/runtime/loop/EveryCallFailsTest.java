package dev.puzzleq.runtime.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.runtime.job.Handler;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Strikes each call that a loop makes, in turn, with each kind of fault. */
@Execution(ExecutionMode.CONCURRENT)
class EveryCallFailsTest {
  enum Fault {
    TIMEOUT,
    WRAPPED_FENCING,
    FENCED_BY_THE_BROKER,
    BROKER_FREEZES,
    KILL_AND_RESTART,
    KILL_FOR_GOOD,
    REBALANCE,
    COMPACTION,
    SHORT_FREEZE,
    LONG_FREEZE;

    void strike(Simulation sim) {
      Simulation.Member victim = sim.running;
      switch (this) {
        case TIMEOUT -> throw new TimeoutException("injected");
        case WRAPPED_FENCING -> throw new KafkaException(new ProducerFencedException("injected"));
        case FENCED_BY_THE_BROKER ->
            sim.kafka.fence(Simulation.ids(victim.name()).transactionalId());
        case BROKER_FREEZES ->
            sim.kafka.frozenUntil = sim.kafka.now + Duration.ofSeconds(11).toNanos();
        case REBALANCE -> sim.kafka.rebalance();
        case COMPACTION -> sim.kafka.compact(Simulation.STATE);
        case KILL_AND_RESTART -> {
          sim.start(victim.name());
          throw new Simulation.Killed();
        }
        case KILL_FOR_GOOD -> {
          sim.kafka.evict(victim.consumer());
          sim.start(victim.name() + sim.kafka.generation);
          throw new Simulation.Killed();
        }
        case SHORT_FREEZE, LONG_FREEZE -> {
          // The others take over; the victim then wakes inside its call, fenced or not.
          sim.kafka.evict(victim.consumer());
          sim.members.remove(victim);
          sim.step(this == SHORT_FREEZE ? 2 : 200);
          sim.kafka.compact(Simulation.STATE);
          sim.members.add(victim);
        }
      }
    }
  }

  private static void play(Simulation sim, boolean stateful, int rounds) {
    // A dead worker has left a transaction open, for the others to fence.
    sim.kafka.open.put(Simulation.ids("dead").transactionalId(), new FakeKafka.Transaction());
    sim.start("a");
    sim.start("b");
    if (!stateful) {
      sim.start("slow");
    }
    for (int round = 0; round < rounds; round++) {
      sim.sendSome(10);
      if (!stateful) {
        List.of("slow", "add", "slow").forEach(op -> sim.callers.sendWithNoKey("1", op));
      }
      sim.step(16);
      if (round == 1) {
        sim.kafka.rebalance(); // so that there is state to restore
      }
    }
    sim.runUntilLagIsZero();
  }

  /** A last worker restores all state, and shows it in its replies. */
  private static void check(Simulation sim, String story) {
    sim.kafka.onCall = call -> {};
    sim.checkGuarantees(story);
    sim.restartAll();
    IntStream.range(0, 6).forEach(key -> sim.callers.send(key, "add"));
    sim.checkGuarantees(story + ", then a restore");
  }

  /** Returns the names of the calls that were struck. */
  private static Set<String> strikeEachCall(Fault fault, int seed, boolean stateful) {
    return strikeEachCall(fault, seed, stateful, null);
  }

  static Set<String> strikeEachCall(
      Fault fault, int seed, boolean stateful, Handler.Stateful standIn) {
    var struck = new HashSet<String>();
    boolean landed = true;
    for (int target = 1; landed; target++) {
      var sim = new Simulation(seed, stateful);
      sim.standIn = standIn;
      var countdown = new AtomicInteger(target);
      sim.kafka.onCall =
          call -> {
            if (countdown.decrementAndGet() == 0) {
              struck.add(call);
              fault.strike(sim);
            }
          };
      play(sim, stateful, 3);
      landed = countdown.get() <= 0;
      check(sim, fault + " at call " + target + " of seed " + seed);
    }
    return struck;
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void guaranteesHoldWhicheverCallIsStruck(Fault fault) {
    for (int seed = 0; seed < 2; seed++) {
      assertThat(strikeEachCall(fault, seed, true))
          .contains(
              "poll",
              "poll state",
              "offsets",
              "offsetsOf",
              "group",
              "openTransactions",
              "fence",
              "describe",
              "initTransactions",
              "send",
              "sendOffsetsToTransaction",
              "flush",
              "commitTransaction",
              "after commitTransaction");
    }
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void guaranteesHoldForAStatelessPuzzleToo(Fault fault) {
    assertThat(strikeEachCall(fault, 0, false))
        .contains("offsets", "send", "after commitTransaction");
  }

  @Test
  void guaranteesHoldUnderRandomStormsOfFaults() {
    var strikes = new AtomicInteger();
    for (int seed = 0; seed < 400; seed++) {
      var sim = new Simulation(seed, seed % 4 != 0);
      var left = new AtomicInteger(15);
      sim.kafka.onCall =
          call -> {
            if (sim.members.size() > 1
                && sim.random.nextInt(call.contains("Transaction") ? 6 : 40) == 0
                && left.getAndDecrement() > 0) {
              strikes.incrementAndGet();
              Fault.values()[sim.random.nextInt(Fault.values().length)].strike(sim);
            }
          };
      play(sim, seed % 4 != 0, 10);
      check(sim, "storm " + seed);
    }
    assertThat(strikes).hasValueGreaterThan(2000);
  }
}
