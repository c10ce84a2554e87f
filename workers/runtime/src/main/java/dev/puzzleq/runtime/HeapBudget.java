package dev.puzzleq.runtime;

import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.state.Homes;

/**
 * How a worker divides its heap. All stateful puzzles draw on the same shares, so that a second one
 * is not promised the memory that the first already has.
 *
 * @param threads for each puzzle
 */
record HeapBudget(long heapBytes, int threads, int statefulPuzzles) {
  /** A third of the heap holds state, even when one worker has taken over every partition. */
  long quota(Homes homes) {
    return heapBytes / 3 / statefulPuzzles / homes.count();
  }

  /**
   * Receipts get a quarter of a large heap. A small heap needs most of what state leaves for the
   * Kafka clients and for jobs, so there they get less, down to a tenth.
   */
  long receiptQuota(Homes homes) {
    long spare = (heapBytes - (240L << 20)) / 2;
    return Math.max(heapBytes / 10, Math.min(heapBytes / 4, spare))
        / statefulPuzzles
        / homes.count();
  }

  long batchBytes() {
    return Math.min(16L << 20, heapBytes / 48 / threads);
  }

  /**
   * The most records in one poll. {@link PollBudget} never sees a record with no key and no value,
   * so this count alone bounds the memory that such records' headers take.
   */
  int pollRecords() {
    return (int) Math.max(1, Math.min(500, heapBytes / 2 / threads / TopicInfo.MAX_RECORD_BYTES));
  }
}
