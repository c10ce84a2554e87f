package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A slow broker times sends out just as a deleted topic does, but must cost no job its answer. */
@Tag("slow")
class SlowBrokerIT {
  @Test
  void frozenThreeTimesItGetsNoJobRefused(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    try (Broker broker = Broker.restartable(directory);
        var rig = new Rig(broker.start().address())) {
      rig.monitorWorkers();
      Program worker = rig.worker("a");
      rig.useReplyTopic();
      rig.startTraffic();
      for (int i = 0; i < 3; i++) {
        // An idle worker has a fetch under way. It brings these jobs, whose replies meet the
        // freeze.
        rig.checkGuarantees();
        worker.signal("STOP");
        rig.traffic().send(60);
        rig.traffic().flush();
        broker.freezeForEightSeconds(() -> worker.signal("CONT"));
        rig.startTraffic();
      }
      rig.checkGuarantees();
      assertThat(rig.monitor(worker).sum("puzzleq_aborts_total")).as("failed batches").isPositive();
    }
  }

  /** The quota is low enough for a worker to outrun it on any machine. */
  @Test
  void underAProduceQuotaEveryLargeReplyArrives() throws Exception {
    try (var rig = new Rig()) {
      rig.monitorWorkers();
      rig.useHeap(512);
      rig.faults.throttle(400e3);
      Program worker =
          rig.worker(
              null, Rig.clientProperties(rig.faults.throttledClientId(), "compression.type=none"));
      new Neighbours(rig).askForLargeReplies(700);
      assertThat(rig.monitor(worker).isThrottled()).isTrue();
      assertThat(rig.tail(rig.topics.responses("wallgrid")).all()).as("refusals").isEmpty();
    }
  }
}
