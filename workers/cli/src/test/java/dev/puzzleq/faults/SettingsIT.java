package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.Grid;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.AdminCluster;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tools;
import dev.puzzleq.testing.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What operators do to topics, offsets and clocks. */
@Tag("ci")
class SettingsIT {
  private static final String CREATE = "{'op':'create','n':5}";
  private static final String COUNT = "{'op':'count'}";

  private final Rig rig = new Rig();
  private final String state = rig.topics.state("wallgrid");

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  private void deleteAllStateRecords() {
    var ends =
        rig.ends(state).entrySet().stream()
            .collect(
                Collectors.toMap(
                    Map.Entry::getKey, end -> RecordsToDelete.beforeOffset(end.getValue())));
    Failures.await(rig.admin.deleteRecords(ends).all());
  }

  @Test
  void aStateTopicThatLosesItsCompactionIsReportedAndWrittenAgain() {
    rig.monitorWorkers();
    Program worker = rig.worker();
    rig.traffic().send(3000);
    rig.checkGuarantees();
    String before = rig.run("", "grids", "--export").out();

    rig.configure(state, "cleanup.policy", "delete");
    worker.awaitLog(state + " has cleanup.policy=delete");
    Wait.until(
        "the alert's metric rises", () -> rig.monitor(worker).sum("puzzleq_unsafe_topics") == 1);
    Program.Result status = rig.run("", "status", "--check");
    assertThat(status.out())
        .containsPattern("wallgrid .* UNSAFE")
        .contains("set cleanup.policy=compact");
    assertThat(status.status()).isOne();

    worker.awaitLog("(?s)(has the state of request partition.*){6}");
    deleteAllStateRecords();
    rig.configure(state, "cleanup.policy", "compact");
    rig.terminate(worker);

    assertThat(rig.run("", "grids", "--export").out()).isEqualTo(before);
    rig.worker();
    rig.traffic().send(3000);
    rig.checkGuarantees();
    assertThat(rig.run("", "status", "--check").status()).isZero();
  }

  @Test
  void stateThatRetentionTookFromNoWorkerIsRefusedAndPassesForNoBackup() {
    Program worker = rig.worker();
    rig.ask("wallgrid", "k", CREATE);
    rig.terminate(worker);
    rig.configure(state, "cleanup.policy", "delete");
    deleteAllStateRecords();
    rig.configure(state, "cleanup.policy", "compact");

    assertThat(rig.run("", "grids", "--export").status()).isEqualTo(2);
    assertThat(rig.awaitExit(rig.launch(null)).err()).contains("records have been deleted");
  }

  @Test
  void aResetForwardSkipsTheBacklogAlsoBeforeAnyJobHasRun() {
    for (String job : List.of(CREATE, "{'op':'delete'}")) {
      rig.terminate(rig.worker());
      rig.send(rig.job("wallgrid", null, "k", job));
      var ends =
          rig.ends(rig.topics.requests("wallgrid")).entrySet().stream()
              .collect(
                  Collectors.toMap(
                      Map.Entry::getKey, end -> new OffsetAndMetadata(end.getValue())));
      Failures.await(rig.admin.alterConsumerGroupOffsets(rig.topics.group("wallgrid"), ends).all());

      Program worker = rig.worker();
      assertThat(worker.err()).containsOnlyOnce("skipping up to 1 jobs");
      assertThat(
              rig.ask("wallgrid", "k", job.equals(CREATE) ? CREATE : COUNT).get("version").asInt())
          .isOne();
      rig.terminate(worker);
    }
  }

  @Test
  void aWorkerWhoseClockIsHoursAheadSaysSoAndLeavesTheJobToAnother() {
    rig.terminate(rig.worker());
    var command =
        new ArrayList<>(List.of(Tools.installed("--version", "faketime"), "-m", "-f", "+2h"));
    command.addAll(Program.puzzleq(rig.arguments("worker", "--puzzles=wallgrid")));
    Program ahead =
        rig.closing(
            new Program(
                command, Map.of("DONT_FAKE_MONOTONIC", "1", "FAKETIME_FORCE_MONOTONIC_FIX", "0")));
    rig.closing(
        () ->
            ProcessHandle.of(ahead.pid())
                .ifPresent(it -> it.children().forEach(ProcessHandle::destroyForcibly)));
    rig.send(rig.job("wallgrid", null, "k", CREATE));

    ahead.awaitLog("this worker's clock");
    assertThat(ahead.finish().status()).isEqualTo(2);
    assertThat(rig.run("", "status", "--check").status()).isOne();
    rig.worker();
    assertThat(rig.ask("wallgrid", "k", COUNT).get("version").asInt()).isOne();
  }

  /** Time is scaled so that the hour for which markers stay takes a second. */
  @Test
  void markersLeaveAStateTopicThatWasMadeToKeepThemForAWeek() {
    rig.createTopic(
        state, 1, Map.of("cleanup.policy", "compact", "delete.retention.ms", "604800000"));
    rig.worker(null, "--partitions", "1");
    long millis = new AdminCluster(rig.admin).describe(state).number("delete.retention.ms", 0);
    assertThat(Duration.ofMillis(millis)).hasHours(1);
    rig.configure(state, "delete.retention.ms", String.valueOf(millis / 3600));

    Grid grid = rig.closing(rig.client().build()).grid("k");
    for (int commit = 0; commit < 1000; commit++) {
      grid.replace(5).join();
    }
    assertThat(storedBytes()).isGreaterThan(1000 * 78);
    rig.compactStateEagerly();
    Wait.forCondition("a tenth of the markers is left at most")
        .pollInterval(Duration.ofMillis(200))
        .until(() -> grid.replace(5).join().n() == 5 && storedBytes() < 100 * 78);
  }

  private long storedBytes() {
    int broker = Failures.await(rig.admin.describeCluster().nodes()).iterator().next().id();
    return Failures.await(rig.admin.describeLogDirs(List.of(broker)).allDescriptions())
        .get(broker)
        .values()
        .stream()
        .flatMap(directory -> directory.replicaInfos().entrySet().stream())
        .filter(replica -> replica.getKey().topic().equals(state))
        .mapToLong(replica -> replica.getValue().size())
        .sum();
  }
}
