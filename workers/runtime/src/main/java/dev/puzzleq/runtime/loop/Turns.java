package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.reply.ReplyRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose job runs next: that of the lane that has used the least time. A job therefore waits
 * for one turn of each busy neighbour, and not for the neighbour's backlog.
 */
final class Turns {
  /** A turn ends with the job that takes it past this. */
  private static final long TURN_NANOS = Duration.ofMillis(5).toNanos();

  /** For the thread that watches this one. */
  final AtomicReference<@Nullable Job> inHand = new AtomicReference<>();

  private final Wiring wiring;
  private final Lanes lanes;
  private final ReplyRules rules;
  private final JobRunner runner;
  private final LongSupplier clock;
  private final SlowCalls slowCalls;

  /** The time used by the lane whose turn came last, when that turn began. */
  private long floor;

  Turns(Wiring wiring, Lanes lanes, ReplyRules rules, SlowCalls slowCalls) {
    this.wiring = wiring;
    this.lanes = lanes;
    this.rules = rules;
    this.runner =
        new JobRunner(
            wiring.handler(),
            wiring.ids().topics(),
            rules,
            wiring.calendar(),
            wiring.skippedJobs());
    this.clock = wiring.clock();
    this.slowCalls = slowCalls;
  }

  /** Runs jobs until the batch is full, or no lane has a job that can run. */
  void fill(Batch batch) {
    var waiting = new ArrayList<Lane>();
    for (Lane lane : lanes.all()) {
      if (!lane.queue().isEmpty()) {
        waiting.add(lane);
      }
    }
    while (!waiting.isEmpty() && !batch.isFull()) {
      Lane lane = Collections.min(waiting, Comparator.comparingLong(Lane::nanosUsed));
      takeTurn(lane, batch);
      if (lane.isBlocked()) {
        rules.lookAhead(lane.queue());
      }
      if (lane.isBlocked() || lane.queue().isEmpty()) {
        waiting.remove(lane);
      }
    }
  }

  private void takeTurn(Lane lane, Batch batch) {
    long start = clock.getAsLong();
    long now = start;
    long bytes = lane.unsentBytes();
    long startMillis = wiring.calendar().millis();
    boolean ranAny = false;
    while (!lane.queue().isEmpty() && now - start < TURN_NANOS && !batch.isFull()) {
      Job job = lane.queue().element();
      inHand.setRelease(job);
      if (!lane.runNext(runner)) {
        break;
      }
      long jobStart = now;
      long bytesBefore = bytes;
      now = clock.getAsLong();
      bytes = lane.unsentBytes();
      batch.addJob(bytes - bytesBefore, jobStart, now);
      ranAny = true;
      if (!lane.output().endsInAForward()) {
        measure(job, Math.max(0, startMillis - job.timestamp()), now - jobStart);
      }
    }
    inHand.setRelease(null);
    if (ranAny) {
      floor = Math.max(floor, lane.nanosUsed());
      lane.charge(floor, Math.max(1, now - start));
    }
  }

  private void measure(Job job, long waitedMillis, long nanos) {
    wiring.meters().ran(waitedMillis, nanos);
    if (nanos > SlowCalls.SLOW_MILLIS * 1_000_000) {
      slowCalls.ranLong(job, nanos / 1_000_000);
    }
  }
}
