package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A million commands through a hundred random faults. {@code -Dseed=N} picks other ones. */
@Tag("slow")
@Tag("own-broker")
class SoakIT {
  private static final int FAULTS = 100;
  private static final int COMMANDS = 1_000_000;

  enum Fault {
    PRODUCER_FENCED,
    EVICTED_FROM_THE_GROUP,
    KILL_IN_TRANSACTION_AND_RESTART,
    KILL_AND_RESTART,
    TERMINATE_AND_RESTART,
    SAME_INSTANCE_ID,
    JOIN_AND_LEAVE,
    ZOMBIE,
    KILL_AND_TAKE_OVER,
    BROKER_CRASH
  }

  private final Map<String, Program> workers = new HashMap<>();
  private Broker broker;
  private Rig rig;

  @Test
  void nothingIsLostRepeatedOrReordered(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    var random = new Random(Long.getLong("seed", 1));
    broker = Broker.restartable(directory);
    try (var opened = new Rig(broker.start().address())) {
      rig = opened;
      rig.closing(broker);
      List.of("a", "b").forEach(name -> workers.put(name, rig.worker(name)));
      rig.startTraffic();
      var landed = new EnumMap<Fault, Integer>(Fault.class);
      for (int i = 1; i <= FAULTS; i++) {
        // Those that start a JVM, and still more those that wait out a session, come less often.
        int roll = random.nextInt(100);
        int kind =
            roll < 60
                ? random.nextInt(2)
                : roll < 90 ? 2 + random.nextInt(5) : 7 + random.nextInt(3);
        Fault fault = List.of(Fault.values()).get(kind);
        rig.awaitSharing(2);
        rig.traffic().send(Math.max(0, COMMANDS / FAULTS * i - rig.traffic().commandsSent()));
        strike(fault, random.nextBoolean() ? "a" : "b");
        rig.awaitProgress();
        landed.merge(fault, 1, Integer::sum);
      }
      rig.checkGuarantees();
      assertThat(rig.traffic().commandsSent()).isGreaterThanOrEqualTo(COMMANDS);
      System.out.println(
          "Soak: "
              + rig.traffic().commandsSent()
              + " commands, "
              + landed
              + ", "
              + rig.traffic().ledger.breaches());
    }
  }

  private void strike(Fault fault, String name) {
    Program victim = workers.get(name);
    switch (fault) {
      case PRODUCER_FENCED -> rig.faults.fenceProducer(victim);
      case EVICTED_FROM_THE_GROUP -> rig.faults.evict(victim);
      case KILL_IN_TRANSACTION_AND_RESTART -> rig.faults.killInTransaction(victim);
      case KILL_AND_RESTART -> rig.kill(victim);
      case TERMINATE_AND_RESTART -> rig.terminate(victim);
      case JOIN_AND_LEAVE -> {
        Program guest = rig.launch(null);
        rig.awaitSharing(3);
        rig.terminate(guest);
      }
      case SAME_INSTANCE_ID -> {
        workers.put(name, rig.worker(name));
        assertThat(rig.awaitExit(victim).err()).contains("same instance id");
      }
      case ZOMBIE -> {
        rig.faults.freezeInTransaction(victim);
        rig.awaitSharing(1);
        victim.signal("CONT");
      }
      case KILL_AND_TAKE_OVER -> {
        rig.faults.killInTransaction(victim);
        rig.awaitSharing(1);
        rig.awaitProgress();
      }
      case BROKER_CRASH -> {
        broker.kill();
        broker.start();
      }
    }
    if (!workers.get(name).isAlive()) {
      workers.put(name, rig.worker(name));
    }
  }
}
