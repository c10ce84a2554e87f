package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Workers of release 0.1 and of this build, on the same topics and in the same groups. */
@Tag("slow")
class UpgradeIT {
  private static Path releaseOne;

  private final Rig rig = new Rig();
  private final Map<String, Program> workers = new HashMap<>();

  @BeforeAll
  static void build(@TempDir Path scratch) throws IOException {
    releaseOne = ReleaseOne.jar(scratch);
  }

  @AfterEach
  void close() throws Exception {
    rig.close();
  }

  @Test
  void aRollingUpgradeAndARollbackUnderLoad() {
    start("a", releaseOne);
    start("b", releaseOne);
    rig.startTraffic();

    replace("a", Program.JAR);
    crashAndComeBack("b", releaseOne);
    replace("b", Program.JAR);

    replace("a", releaseOne);
    crashAndComeBack("b", Program.JAR);
    replace("b", releaseOne);
    rig.checkGuarantees();
  }

  @Test
  void releaseOneRefusesStateThatHasReceipts() {
    Program current = rig.worker();
    assertThat(createOnce().has("result")).isTrue();
    rig.terminate(current);

    Program.Result exit = rig.awaitExit(rig.launchFrom(releaseOne, null));
    assertThat(exit.status()).isEqualTo(2);
    assertThat(exit.err()).contains(rig.topics.state("wallgrid"), "has state format version 3");

    rig.worker();
    assertThat(createOnce().has("result")).as("the receipt, not ALREADY_EXISTS").isTrue();
  }

  private JsonNode createOnce() {
    return rig.ask(rig.change(null, "tower", "once", "{'op':'create','n':5}"));
  }

  private void start(String name, Path jar) {
    workers.put(name, rig.launchFrom(jar, name));
    workers.get(name).awaitLog("ready for jobs");
  }

  private void replace(String name, Path jar) {
    rig.terminate(workers.get(name));
    rejoin(name, jar);
  }

  /** The worker of the other release has to take over from a transaction that was left open. */
  private void crashAndComeBack(String name, Path jar) {
    rig.faults.killInTransaction(workers.get(name));
    rig.awaitSharing(1);
    rig.awaitProgress();
    rejoin(name, jar);
  }

  private void rejoin(String name, Path jar) {
    start(name, jar);
    rig.awaitSharing(2);
    rig.traffic().send(10_000);
    rig.awaitProgress();
  }
}
