package dev.puzzleq.runtime.state;

import dev.puzzleq.runtime.job.Job;
import java.time.InstantSource;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The time by which one home's receipts age. It follows the timestamps that the broker gives the
 * home's jobs, so waiting for a worker uses up no window. But a broker's clock can step, so a
 * timestamp counts only if it lies between the last job's time and the present, which this class
 * keeps with the JVM's monotonic clock. After any other, the home's time goes on from where it was.
 */
final class HomeClock {
  /** A broker's clock may be this far ahead of the worker's without that being a step. */
  private static final long SKEW_MILLIS = 60_000;

  /**
   * What a position stores, so that the next owner goes on with the same time.
   *
   * @param time of the last job
   * @param correction turns a broker's timestamp into the home's time
   * @param lead turns a worker's time of day into the home's present
   */
  record Saved(long time, long correction, long lead) {}

  /**
   * @param time of the last job
   * @param readAt the present when that job ran
   * @param origin turns the monotonic clock into the present
   * @param step the last one that the timestamps took, at the home's time {@code steppedAt}
   */
  private record Reading(
      long time, long readAt, long origin, long correction, long step, long steppedAt) {}

  private final InstantSource calendar;
  private final LongSupplier nanos;
  private Reading last;
  private Reading committed;

  /** The present when the home first had no job left to run. */
  private long caughtUpAt = Long.MAX_VALUE;

  /** With nothing saved, it goes on from the time of the newest receipt, which is 0 for none. */
  HomeClock(InstantSource calendar, LongSupplier nanos, @Nullable Saved saved, long newestReceipt) {
    this.calendar = calendar;
    this.nanos = nanos;
    long now = calendar.millis();
    Saved from = saved == null ? new Saved(Math.min(now, newestReceipt), 0, 0) : saved;
    long present = Math.max(from.time(), now + from.lead());
    long readAt = saved == null ? from.time() : present;
    last = new Reading(from.time(), readAt, present - monotonicMillis(), from.correction(), 0, 0);
    committed = last;
  }

  /**
   * Moves the time on to this job's, and returns when the job first reached Kafka. For a forwarded
   * job that is before the time of jobs that have run already.
   */
  long arrivalOf(Job job) {
    long stamp = job.hasBrokersTimestamp() ? job.record.timestamp() : calendar.millis();
    long present = present();
    long told = stamp + last.correction();
    if (told < last.time() || told > present + SKEW_MILLIS) {
      long time = last.time() + present - last.readAt();
      last =
          new Reading(time, time, last.origin() + time - present, time - stamp, told - time, time);
    } else {
      long time = Math.min(told, present);
      last = new Reading(time, present, last.origin(), time - stamp, last.step(), last.steppedAt());
    }

    long arrival = last.time() - Math.max(0, stamp - job.timestamp());
    // A job that was forwarded across a step has not waited for the time that the clock skipped.
    return arrival < last.steppedAt() && last.step() > 0
        ? Math.min(last.time(), arrival + last.step())
        : arrival;
  }

  /**
   * To be called between batches, when the home has no job left to run. If a job has come since the
   * last such time, and yet looks old, then the broker's clock went back while the home was idle.
   * The present follows it, or the step forward that corrects the clock would pass for real time.
   */
  void caughtUp() {
    caughtUpAt = Math.min(caughtUpAt, present());
    long late = last.readAt() - last.time();
    if (late > SKEW_MILLIS && last.readAt() > caughtUpAt) {
      last = new Reading(last.time(), last.time(), last.origin() - late, last.correction(), 0, 0);
      committed = last;
      caughtUpAt -= late;
    }
  }

  /** The last job's. It never goes back. */
  long time() {
    return last.time();
  }

  long present() {
    return last.origin() + monotonicMillis();
  }

  private long monotonicMillis() {
    return Math.floorDiv(nanos.getAsLong(), 1_000_000);
  }

  /** Null until the home has had a job with an idempotency key. */
  @Nullable Saved saved() {
    return last.time() == 0
        ? null
        : new Saved(last.time(), last.correction(), present() - calendar.millis());
  }

  void commit() {
    committed = last;
  }

  void rollBack() {
    last = committed;
  }
}
