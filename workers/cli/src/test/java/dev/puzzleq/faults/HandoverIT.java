package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Partitions pass from one worker to another without waiting for a timeout. To show that with no
 * stopwatch, a scenario sets the timeout in question to longer than the test would wait.
 */
class HandoverIT {
  private static final Pattern RESTORED = Pattern.compile("restored \\d+ keys from \\S+-(\\d+)");

  private final Rig rig = new Rig();

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = "a")
  @Tag("ci")
  void aSurvivorEndsTheTransactionOfAKilledWorkerAndTakesOver(String instanceId)
      throws IOException {
    Program victim = rig.worker(instanceId, Rig.clientProperties("transaction.timeout.ms=900000"));
    rig.learnName(victim);
    Program survivor = rig.worker("b");
    rig.awaitSharing(2);
    rig.startTraffic();
    rig.faults.killInTransaction(victim);
    rig.awaitSharing(1);
    rig.awaitProgress();
    rig.checkGuarantees();
    assertThat(survivor.err())
        .containsPattern(
            "the job at \\S+wallgrid.requests-\\d@\\d+ \\(key \\S+, trace id [^)]+\\) waited \\d+ ms: \\d{4,} ms before a rebalance");
  }

  @Test
  void aNewcomerGetsItsShareWithoutWaitingForItsHeartbeat() throws IOException {
    rig.worker("a", Rig.clientProperties("max.poll.interval.ms=900000"));
    rig.startTraffic();

    rig.launch(
        "b", Rig.clientProperties("heartbeat.interval.ms=600000", "session.timeout.ms=900000"));

    rig.awaitSharing(2);
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  void aWorkerWithAnInstanceIdLeavesItsGroupOnSigterm() throws IOException {
    Program leaver = rig.launch("a", Rig.clientProperties("session.timeout.ms=900000"));
    Program stayer = rig.worker("b");
    rig.awaitSharing(2);
    rig.startTraffic();
    rig.terminate(leaver);
    assertThat(rig.members())
        .extracting(member -> member.groupInstanceId().orElseThrow())
        .containsExactly(rig.memberName(stayer));
    rig.awaitProgress();
    rig.checkGuarantees();
  }

  @Test
  @Tag("slow")
  void onlyPartitionsThatMoveAreReadAgainWhenAWorkerJoinsOrLeavesUnderLoad() {
    Program stayer = rig.worker("a");
    rig.startTraffic();
    rig.traffic().flow(5000);
    for (int round = 0; round < 2; round++) {
      int logged = stayer.err().length();
      Program guest = rig.worker();
      rig.awaitSharing(2);
      rig.awaitProgress();
      List<Integer> lent = partitionsOfTheAnonymousWorker();
      assertThat(restoredSince(stayer, logged)).as("read again on a join%s", rig.logs()).isEmpty();

      rig.terminate(guest);
      rig.awaitSharing(1);
      rig.awaitProgress();
      assertThat(restoredSince(stayer, logged))
          .as("read again on a leave%s", rig.logs())
          .doesNotHaveDuplicates()
          .isSubsetOf(lent);
      assertThat(restoredSince(guest, 0)).containsExactlyInAnyOrderElementsOf(lent);
    }
    rig.checkGuarantees();
  }

  private List<Integer> partitionsOfTheAnonymousWorker() {
    return rig.members().stream()
        .filter(member -> member.groupInstanceId().isEmpty())
        .map(MemberDescription::assignment)
        .flatMap(assignment -> assignment.topicPartitions().stream())
        .map(TopicPartition::partition)
        .toList();
  }

  private static List<Integer> restoredSince(Program worker, int logged) {
    return RESTORED
        .matcher(worker.err().substring(logged))
        .results()
        .map(line -> Integer.valueOf(line.group(1)))
        .toList();
  }
}
