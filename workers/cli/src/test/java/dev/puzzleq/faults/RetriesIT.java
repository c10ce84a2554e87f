package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.client.Grid;
import dev.puzzleq.client.NotSentException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.testing.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Exactly once as a caller sees it: a change that is sent again after a timeout runs once. */
@Tag("slow")
class RetriesIT {
  @Test
  void callersRetryThroughAKillAJoinALeaveAndACrashOfTheBrokerAndOfTheGateway(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    try (Broker broker = Broker.restartable(directory);
        var rig = new Rig(broker.address())) {
      Program victim = rig.launch("a");
      Program survivor = rig.launch("b");
      broker.start();
      rig.awaitSharing(2);
      var callers = new Callers(rig);
      rig.startTraffic();

      rig.faults.killInTransaction(victim);
      rig.launch(null);
      callers.awaitProgress();
      rig.awaitSharing(2);

      rig.terminate(survivor);
      callers.awaitProgress();

      broker.kill();
      broker.start();
      callers.awaitProgress();

      callers.killAndRestartTheGateway();
      callers.awaitProgress();

      callers.finish();
      rig.checkGuarantees();
    }
  }

  @Test
  void pipelinedCommandsKeepTheirOrderThroughAnOutageOfTheBroker(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    try (Broker broker = Broker.restartable(directory);
        var rig = new Rig(broker.start().address())) {
      rig.worker("a");
      // A producer with these settings would drop the first commands, and deliver the later ones.
      var hasty = Map.of("delivery.timeout.ms", "1500", "request.timeout.ms", "1000");
      PuzzleClient.Builder clients = rig.client().properties(hasty).timeout(Duration.ofSeconds(2));
      Grid grid = rig.closing(clients.retries(90).build()).grid("tower");
      grid.create(7).thenCompose(created -> grid.remove(6, 6)).join();

      broker.kill();
      var deleted = grid.delete();
      var created = grid.create(5);
      assertThatThrownBy(rig.closing(clients.retries(1).build()).grid("other").count()::join)
          .hasCauseInstanceOf(NotSentException.class);
      var rooms = List.of(grid.remove(2, 2), grid.count(), grid.remove(4, 4));
      broker.start();

      assertThat(deleted.join().deleted()).isTrue();
      assertThat(created.join().n()).isEqualTo(5);
      assertThat(rooms.stream().map(CompletableFuture::join)).containsExactly(1, 1, 2);
      assertThat(grid.show().join().rows())
          .containsExactly("#####", "#.###", "#####", "###.#", "#####");
    }
  }
}
