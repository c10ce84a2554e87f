package dev.puzzleq.runtime.loop;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Owns the size of the next batch. It aims at batches that the brokers accept in about a second, so
 * that a slow or throttled broker gets smaller transactions instead of ones that time out.
 */
final class BatchLimit {
  private static final Duration AIM = Duration.ofSeconds(1);

  /**
   * A broker with a quota lets ten seconds' worth through at once, and then stalls. Quick commits
   * therefore prove little after a slow one, and the limit doubles only this often.
   */
  private static final long WARY_NANOS = Duration.ofSeconds(10).toNanos();

  private final LongSupplier clock;
  private final long most;

  /**
   * One slow commit, as from a broker that stood still, shrinks batches no further than this. A
   * smaller batch that is slow, like a cold worker's first, was not slow for its size.
   */
  private final long floor;

  private long bytes;
  private long shrunkTo;
  private long shrunkAt;

  BatchLimit(long batchBytes, LongSupplier clock) {
    this.clock = clock;
    most = 8 * batchBytes;
    floor = batchBytes / 16;
    bytes = batchBytes / 4;
    shrunkTo = most;
    shrunkAt = clock.getAsLong();
  }

  long bytes() {
    return bytes;
  }

  void committed(long batchBytes, Duration took) {
    if (took.compareTo(AIM) > 0 && batchBytes >= Math.min(floor, bytes)) {
      long inTime = batchBytes * AIM.toMillis() / took.toMillis();
      shrink(Math.min(bytes, Math.max(floor, inTime)));
    } else if (batchBytes >= bytes && took.compareTo(AIM.dividedBy(2)) < 0) {
      bytes = Math.min(ceiling(), 2 * bytes);
    }
  }

  /** A batch that was too large to commit in time must not be redone at the same size. */
  void failed(long batchBytes) {
    if (batchBytes > 0) {
      shrink(Math.max(1, Math.min(bytes, Math.max(floor, batchBytes)) / 4));
    }
  }

  private void shrink(long to) {
    bytes = to;
    shrunkTo = Math.max(floor, to);
    shrunkAt = clock.getAsLong();
  }

  private long ceiling() {
    long doublings = (clock.getAsLong() - shrunkAt) / WARY_NANOS;
    return (long) Math.min((double) most, shrunkTo * Math.pow(2, (double) doublings));
  }
}
