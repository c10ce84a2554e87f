package dev.puzzleq.runtime.loop;

import java.time.Duration;

/**
 * Owns the size of the next batch. It aims at batches that the brokers accept in about a second, so
 * that a slow or throttled broker gets smaller transactions instead of ones that time out.
 */
final class BatchLimit {
  private static final Duration AIM = Duration.ofSeconds(1);

  private final long most;

  /** One slow commit, as from a broker that stood still, shrinks batches no further than this. */
  private final long floor;

  private long bytes;

  BatchLimit(long batchBytes) {
    most = 8 * batchBytes;
    floor = batchBytes / 16;
    bytes = batchBytes / 4;
  }

  long bytes() {
    return bytes;
  }

  void committed(long batchBytes, Duration took) {
    if (took.compareTo(AIM) > 0) {
      long inTime = batchBytes * AIM.toMillis() / took.toMillis();
      bytes = Math.min(bytes, Math.max(floor, inTime));
    } else if (batchBytes >= bytes && took.compareTo(AIM.dividedBy(2)) < 0) {
      bytes = Math.min(most, 2 * bytes);
    }
  }

  /** A batch that was too large to commit in time must not be redone at the same size. */
  void failed(long batchBytes) {
    bytes = Math.max(1, Math.min(bytes, Math.max(floor, batchBytes)) / 4);
  }
}
