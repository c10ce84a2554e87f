package dev.puzzleq.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.state.Home;

/**
 * How a worker divides its heap. All stateful puzzles draw on the same shares, so that a second one
 * is not promised the memory that the first already has.
 *
 * @param threads for each puzzle
 */
record HeapBudget(long heapBytes, int threads, int statefulPuzzles) {
  private static final long MB = 1 << 20;

  /** What the Kafka clients, the queues and the batches of a busy worker take. */
  private static final long WORKING_BYTES = 160 * MB;

  /** As many as the topic for slow jobs has partitions by default. */
  private static final int MOST_SLOW_THREADS = 2 * WorkerSettings.DEFAULT_PARTITIONS;

  /** Refuses a heap that legal jobs would exhaust, even with no state. */
  void checkHolds(int puzzles) {
    if (heapBytes < 96 * MB + 18 * MB * puzzles) {
      throw tooSmall(0);
    }
  }

  /** Whether this much state leaves room to work. Any more, and the collector would never rest. */
  boolean holds(long stateBytes) {
    return stateBytes <= Math.max(heapBytes / 10 * 7, heapBytes - 256 * MB);
  }

  /** The refusal, with a size that has room for every thread and for this much state. */
  CannotRun tooSmall(long stateBytes) {
    long needed = Math.max(2 * stateBytes + WORKING_BYTES, 192 * MB + 64 * MB * threads);
    if (needed <= heapBytes) {
      needed = 2 * heapBytes; // it was the jobs that did not fit
    }
    long megabytes = (needed + 64 * MB - 1) / (64 * MB) * 64;
    return new CannotRun(
        "the heap of %d MB is too small%s; start with -Xmx%dm or more, and give a container half as much again"
            .formatted(
                heapBytes / MB,
                stateBytes < MB ? "" : " for its jobs and " + stateBytes / MB + " MB of state",
                megabytes));
  }

  /**
   * Unless the operator says otherwise, a third of the heap holds state, even when one worker has
   * taken over every partition. Receipts get another third; in a small heap they get what is left,
   * but at least a tenth.
   */
  Home.Limits limits(WorkerSettings.Quotas given, int homes) {
    int shares = Math.max(1, statefulPuzzles) * homes;
    long left = heapBytes * 2 / 3 - WORKING_BYTES;
    long receipts = Math.max(heapBytes / 10, Math.min(heapBytes / 3, left)) / shares;
    return new Home.Limits(
        requireNonNullElse(given.stateBytes(), heapBytes / 3 / shares),
        requireNonNullElse(given.receiptBytes(), receipts),
        receipts,
        given.idempotencyWindow());
  }

  /** Threads for slow jobs: one on each core, as far as the heap has room for their searches. */
  int slowThreads(int cores) {
    return (int)
        Math.max(threads, Math.min(Math.min(cores, MOST_SLOW_THREADS), heapBytes / (120 * MB)));
  }

  long batchBytes() {
    return Math.min(16 * MB, heapBytes / 48 / threads);
  }

  /** What one poll may allocate before the {@link BoundedConsumer} ends it. */
  long pollBytes() {
    return Math.min(256 * MB, heapBytes / 4);
  }

  /**
   * The most records in one poll. A deserializer never sees a record with no key and no value, so
   * in a small heap this count has to keep a poll of those from reaching the brake.
   */
  int pollRecords() {
    return (int) Math.max(1, Math.min(500, heapBytes / 2 / threads / TopicInfo.MAX_RECORD_BYTES));
  }
}
