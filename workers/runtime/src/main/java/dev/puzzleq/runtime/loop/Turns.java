package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.reply.ReplyRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.function.LongSupplier;

/**
 * Decides whose job runs next: that of the lane that has used the least time. A job therefore waits
 * for one turn of each busy neighbour, and not for the neighbour's backlog.
 */
final class Turns {
  /** A turn ends with the job that takes it past this. */
  private static final long TURN_NANOS = Duration.ofMillis(5).toNanos();

  private final Lanes lanes;
  private final ReplyRules rules;
  private final JobRunner runner;
  private final Meters meters;
  private final LongSupplier clock;

  /** The time used by the lane whose turn came last, when that turn began. */
  private long floor;

  Turns(Wiring wiring, Lanes lanes, ReplyRules rules) {
    this.lanes = lanes;
    this.rules = rules;
    this.runner =
        new JobRunner(wiring.ids().puzzle(), wiring.ids().topics(), rules, wiring.calendar());
    this.meters = wiring.meters();
    this.clock = wiring.clock();
  }

  /** Runs jobs until the batch is full, or no lane has a job that can run. */
  void fill(Batch batch) {
    var waiting = new ArrayList<Lane>();
    for (Lane lane : lanes.all()) {
      if (lane.queuedJobs() > 0) {
        waiting.add(lane);
      }
    }
    while (!waiting.isEmpty() && !batch.isFull()) {
      Lane lane = Collections.min(waiting, Comparator.comparingLong(Lane::nanosUsed));
      takeTurn(lane, batch);
      if (lane.isBlocked()) {
        rules.lookAhead(lane.queue());
      }
      if (lane.isBlocked() || lane.queuedJobs() == 0) {
        waiting.remove(lane);
      }
    }
  }

  private void takeTurn(Lane lane, Batch batch) {
    long start = clock.getAsLong();
    long now = start;
    long bytes = bytesOf(lane);
    int jobs = 0;
    while (lane.queuedJobs() > 0
        && now - start < TURN_NANOS
        && !batch.isFull()
        && lane.runNext(runner)) {
      long jobStart = now;
      long bytesBefore = bytes;
      now = clock.getAsLong();
      bytes = bytesOf(lane);
      batch.addJob(bytes - bytesBefore, jobStart, now);
      jobs++;
    }
    if (jobs > 0) {
      floor = Math.max(floor, lane.nanosUsed());
      lane.charge(floor, Math.max(1, now - start));
      meters.ran(jobs, now - start);
    }
  }

  private static long bytesOf(Lane lane) {
    return lane.output().bytes() + lane.state().changedBytes();
  }
}
