package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.runtime.job.Job;
import java.time.InstantSource;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The time by which one home's receipts age. It follows the timestamps that the broker gives the
 * partition's jobs, so waiting for a worker uses up no window. But a broker's clock can step, so a
 * timestamp counts only if it lies between the last job's time and the present, which this class
 * keeps with the JVM's monotonic clock. After any other, the time goes on from where it was.
 */
public final class HomeClock {
  /** A broker's clock may be this far from the worker's without that being a step. */
  private static final long SKEW_MILLIS = 60_000;

  private static final long USUAL_WAIT_MILLIS = 1000;

  /**
   * What a position stores, so that the next owner goes on with the same time.
   *
   * @param time of the last job
   * @param correction turns a broker's timestamp into the home's time
   * @param lead turns a worker's time of day into the home's present
   */
  public record Saved(long time, long correction, long lead) {}

  /**
   * @param time of the last job
   * @param readAt the present when that job ran
   * @param origin turns the monotonic clock into the present
   */
  private record Reading(long time, long correction, long readAt, long origin) {}

  private final InstantSource calendar;
  private final LongSupplier nanos;
  private Reading last;
  private Reading committed;
  private boolean hasCaughtUp;

  /** The last job came after the backlog that this worker found. */
  private boolean lastWasLive;

  /** With nothing saved, it goes on from the time of the newest receipt, which is 0 for none. */
  HomeClock(InstantSource calendar, LongSupplier nanos, @Nullable Saved saved, long newestReceipt) {
    this.calendar = calendar;
    this.nanos = nanos;
    long now = calendar.millis();
    Saved from = saved == null ? new Saved(Math.min(now, newestReceipt), 0, 0) : saved;
    long present = Math.max(from.time(), now + from.lead());
    long readAt = saved == null ? from.time() : present;
    last = new Reading(from.time(), from.correction(), readAt, present - monotonicMillis());
    committed = last;
  }

  /** Moves the time on to that at which this job reached the partition. */
  private void advanceTo(Job job) {
    long stamp = stampOf(job);
    long present = present();
    long told = stamp + last.correction();
    boolean stepped = told < last.time() || told > present + SKEW_MILLIS;
    // With no timestamp to go by, the job is taken to be as far behind as the last one was.
    long time = stepped ? present - backlogMillis() : Math.min(told, present);
    last = new Reading(time, time - stamp, present, last.origin());
    lastWasLive = hasCaughtUp;
  }

  private long backlogMillis() {
    return waitedMillis() > USUAL_WAIT_MILLIS ? waitedMillis() : 0;
  }

  private long stampOf(Job job) {
    return job.hasBrokersTimestamp() ? job.record.timestamp() : calendar.millis();
  }

  /** For a job that is about to be forwarded: how long it has waited, if its home has to know. */
  public OptionalLong waitOf(Job job) {
    if (job.header(HeaderNames.IDEMPOTENCY_KEY) == null || !job.hasBrokersTimestamp()) {
      return OptionalLong.empty();
    }
    advanceTo(job);
    return OptionalLong.of(waitedMillis());
  }

  /** The last job's. It never goes back. */
  long time() {
    return last.time();
  }

  /** How long the last job waited on this partition. */
  private long waitedMillis() {
    return last.readAt() - last.time();
  }

  /**
   * When the last job first reached Kafka. Of a job that was forwarded there are two accounts,
   * which differ if a clock is wrong: its forwarder's word, and its first timestamp, which is by
   * another broker's clock or its producer's.
   *
   * @param earliest for finding a receipt, so that none is missed
   * @param likeliest the forwarder's word, if there is one
   * @param latest for dating a receipt, so that it lasts for its whole window
   */
  record Arrival(long earliest, long likeliest, long latest) {}

  Arrival arrivalOf(Job job) {
    advanceTo(job);
    long byStamps = stampOf(job) - job.timestamp();
    long told = job.waitBeforeForwarding().orElse(Math.max(0, byStamps));
    // Two timestamps that are far out of order say nothing of the wait.
    long least = byStamps < -SKEW_MILLIS ? told : Math.min(told, Math.max(0, byStamps));
    return new Arrival(
        time() - Math.max(told, byStamps),
        time() - told,
        job.hasBrokersTimestamp() ? time() - least : time());
  }

  /**
   * To be called between batches, when no job is left to run. If the last one came to a running
   * worker and yet looks old, the broker's clock may have gone back while the home was idle. The
   * present follows it, or the step forward that corrects the clock would pass for real time.
   */
  public void caughtUp() {
    hasCaughtUp = true;
    if (lastWasLive && backlogMillis() > 0) {
      last = new Reading(time(), last.correction(), time(), last.origin() - waitedMillis());
      committed = last;
    }
  }

  public long present() {
    return last.origin() + monotonicMillis();
  }

  private long monotonicMillis() {
    return Math.floorDiv(nanos.getAsLong(), 1_000_000);
  }

  /** Null until the partition has had a job with an idempotency key. */
  @Nullable Saved saved() {
    return time() == 0 ? null : new Saved(time(), last.correction(), present() - calendar.millis());
  }

  void commit() {
    committed = last;
  }

  void rollBack() {
    last = committed;
  }
}
