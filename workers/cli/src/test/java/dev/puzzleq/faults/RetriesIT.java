package dev.puzzleq.faults;

import dev.puzzleq.testing.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Exactly once as a caller sees it: a change that is sent again after a timeout runs once. */
@Tag("own-broker")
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
}
