package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** This build in one group with the last release, whose jar {@code -Dreleased.jar} names. */
@Tag("ci")
class UpgradeIT {
  private record Change(String grid, JsonNode reply) {}

  private final List<Change> changes = new ArrayList<>();

  @Test
  void twoWorkersAreReplacedOneAtATimeUnderTrafficAndThenPutBack() throws Exception {
    Path old = Program.releasedJar();
    try (var rig = new Rig()) {
      rig.useJar(old);
      var workers = new ArrayList<>(List.of(rig.worker("a"), rig.worker("b")));
      rig.startTraffic();
      for (Path jar : List.of(Program.JAR, old)) {
        rig.useJar(jar);
        for (String name : List.of("a", "b")) {
          retryAllAndChangeMore(rig);
          rig.terminate(workers.remove(0));
          rig.awaitProgress();
          workers.add(rig.worker(name));
          rig.awaitSharing(2);
          rig.awaitProgress();
        }
      }
      retryAllAndChangeMore(rig);
      rig.checkGuarantees();
    }
  }

  /** Each build has to find the receipts that the other wrote. */
  private void retryAllAndChangeMore(Rig rig) {
    String responses = rig.topics.responses("wallgrid");
    for (Change change : changes) {
      var again = rig.exchange(create(rig, change.grid()), responses);
      assertThat(ReceiptsIT.isReplayed(again)).as(change.grid()).isTrue();
      assertThat(Json.parse(again.value())).isEqualTo(change.reply());
    }
    for (int i = 0; i < 8; i++) {
      String grid = "retried" + changes.size();
      changes.add(new Change(grid, rig.ask(create(rig, grid))));
    }
  }

  private static ProducerRecord<byte[], byte[]> create(Rig rig, String grid) {
    return rig.change(0, grid, "once", "{'op':'create','n':5}");
  }
}
