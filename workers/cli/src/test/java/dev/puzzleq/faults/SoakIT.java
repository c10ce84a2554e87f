package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * A million commands, and callers who retry or pipeline, through a hundred faults in a random
 * order. {@code -Dseed=N} picks another order, and {@code -Dfaults=N} stops after so many.
 */
@Tag("slow")
class SoakIT {
  private static final int COMMANDS = 1_000_000;

  /** Callers send old changes again, and the soak outlasts the default window. */
  private static final String LONG_WINDOW = "--idempotency-window=2h";

  /** Those that start a JVM, and still more those that wait out a timeout, come less often. */
  enum Fault {
    PRODUCER_FENCED(28),
    EVICTED_FROM_THE_GROUP(24),
    MISSING_REPLY_TOPICS(8),
    DELETED_REPLY_TOPIC(6),
    KILL_IN_TRANSACTION_AND_RESTART(5),
    KILL_AND_RESTART(3),
    TERMINATE_AND_RESTART(4),
    SAME_INSTANCE_ID(2),
    JOIN_AND_LEAVE(4),
    ZOMBIE(3),
    KILL_AND_TAKE_OVER(3),
    GATEWAY_CRASH(2),
    BROKER_CRASH(3),
    BROKER_FROZEN(3),
    THROTTLED_WITH_LARGE_REPLIES(2);

    final int times;

    Fault(int times) {
      this.times = times;
    }
  }

  private final Map<String, Program> workers = new HashMap<>();
  private Broker broker;
  private Rig rig;
  private String clientId;
  private Callers callers;
  private Neighbours neighbours;

  @Test
  void nothingIsLostRepeatedOrReordered(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    var random = new Random(Long.getLong("seed", 1));
    var faults = new ArrayList<Fault>();
    for (Fault fault : Fault.values()) {
      faults.addAll(Collections.nCopies(fault.times, fault));
    }
    Collections.shuffle(faults, random);
    broker = Broker.restartable(directory);
    try (var opened = new Rig(broker.start().address())) {
      rig = opened;
      rig.closing(broker);
      rig.monitorWorkers();
      rig.useReplyTopic();
      clientId = Rig.clientProperties(rig.faults.throttledClientId());
      List.of("a", "b").forEach(this::start);
      callers = new Callers(rig);
      neighbours = new Neighbours(rig);
      rig.startTraffic();
      int struck = Math.min(faults.size(), Integer.getInteger("faults", faults.size()));
      for (int i = 0; i < struck; i++) {
        String victim = random.nextBoolean() ? "a" : "b";
        rig.awaitSharing(2);
        System.out.println(
            LocalTime.now(ZoneId.systemDefault())
                + " Soak: "
                + faults.get(i)
                + ", worker "
                + victim);
        int due = COMMANDS / faults.size() * (i + 1);
        rig.traffic().send(Math.max(0, due - rig.traffic().commandsSent()));
        strike(faults.get(i), victim);
        rig.awaitProgress();
        callers.awaitProgress();
      }
      callers.finish();
      rig.checkGuarantees();
      assertThat(rig.traffic().commandsSent())
          .isGreaterThanOrEqualTo(COMMANDS * struck / faults.size());
      System.out.println("Soak: " + rig.traffic().commandsSent() + " commands; " + callers);
    }
  }

  private void start(String name) {
    workers.put(name, rig.worker(name, clientId, LONG_WINDOW));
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
        Program guest = rig.launch(null, LONG_WINDOW);
        rig.awaitSharing(3);
        rig.terminate(guest);
      }
      case SAME_INSTANCE_ID -> {
        start(name);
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
      case BROKER_FROZEN -> broker.freezeForEightSeconds(() -> {});
      case GATEWAY_CRASH -> callers.killAndRestartTheGateway();
      case MISSING_REPLY_TOPICS -> neighbours.nameMissingReplyTopics(1000);
      case DELETED_REPLY_TOPIC -> {
        var job = neighbours.command(neighbours.deleteAReplyTopicInUse(), "{'op':'delete'}");
        assertThat(Ledger.outcomeOf(rig.ask(job))).isEqualTo("REPLY_TOPIC_REFUSED");
      }
      case THROTTLED_WITH_LARGE_REPLIES -> {
        rig.faults.throttle(500e3);
        neighbours.askForLargeReplies(150);
        assertThat(workers.values()).anyMatch(worker -> rig.monitor(worker).isThrottled());
        rig.faults.throttle(null);
      }
    }
    if (!workers.get(name).isAlive()) {
      start(name);
    }
  }
}
