package dev.puzzleq.runtime.loop;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says in the log what a lane waits for, once it has waited longer than a start usually takes. */
final class WaitReport {
  private static final Logger LOG = LoggerFactory.getLogger(WaitReport.class);
  private static final long FIRST_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long AGAIN_NANOS = Duration.ofSeconds(30).toNanos();

  private final Map<Lane, Long> dueAt = new HashMap<>();

  void update(Lanes lanes, long now) {
    List<Lane> waiting = lanes.all().stream().filter(lane -> !lane.isRunning()).toList();
    dueAt.keySet().retainAll(waiting);
    for (Lane lane : waiting) {
      if (now - dueAt.computeIfAbsent(lane, unused -> now + FIRST_NANOS) >= 0) {
        dueAt.put(lane, now + AGAIN_NANOS);
        LOG.info(
            "{} is waiting for {}",
            lane.partition(),
            lane.phase() == Lane.Phase.RESTORING
                ? "its state to be read to the end"
                : "the group's offset, which Kafka withholds while the last owner's transaction is open");
      }
    }
  }
}
