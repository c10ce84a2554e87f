package dev.puzzleq.runtime.state;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.wire.Rejection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The receipts of all keys whose home is one partition.
 *
 * <p>Each receipt has a number, which is its key in the state topic and is used again once the
 * receipt has expired. The compacted topic therefore never holds more records than there were
 * receipts at one time. Keyed by id, it would also hold an hour of tombstones.
 */
public final class Receipts {
  /** The heap that a receipt takes besides its result's bytes. */
  private static final int BYTES_PER_RECEIPT = 170;

  /** Bounds the tombstones in one transaction. */
  private static final int EXPIRED_AT_ONCE = 5000;

  private final long quota;
  private final long windowMillis;
  private final List<@Nullable Receipt> byNumber = new ArrayList<>();

  /** Oldest first, but for forwarded jobs, which are a little older than their place. */
  private final Map<Receipt.Id, Integer> numbers = new LinkedHashMap<>();

  private final BitSet taken = new BitSet();

  /** For each number that the batch has changed, the receipt that it had at the last commit. */
  private final Map<Integer, @Nullable Receipt> replaced = new HashMap<>();

  private int lowestFree;
  private long used;
  private long expiredBefore = Long.MIN_VALUE;

  public Receipts(long quota, Duration window) {
    this.quota = quota;
    this.windowMillis = window.toMillis();
  }

  /** The receipt with this id, if a job that reached Kafka at this time is within its window. */
  public @Nullable Receipt find(Receipt.Id id, long timeMillis) {
    Integer number = numbers.get(id);
    Receipt receipt = number == null ? null : byNumber.get(number);
    return receipt != null && timeMillis - receipt.timeMillis() <= windowMillis ? receipt : null;
  }

  /** Throws a rejection unless {@link #add} can take this receipt. */
  public void makeRoomFor(Receipt receipt, int maxRecordBytes) {
    StateFormat.checkFits(receipt.result().length, maxRecordBytes);
    // One old receipt goes for each new one, which takes its number and so saves a tombstone.
    boolean removed = removeOldestIfExpired();
    while (used + size(receipt) > quota) {
      if (!removed) {
        throw new Rejection(
            ErrorCode.CAPACITY_EXCEEDED,
            "this key's partition has no room for another receipt, so nothing was changed; retry later, or ask the operator to raise --receipt-quota or shorten --idempotency-window");
      }
      removed = removeOldestIfExpired();
    }
  }

  public void add(Receipt receipt) {
    Integer outdated = numbers.get(receipt.id());
    if (outdated != null) {
      change(outdated, null);
    }
    lowestFree = taken.nextClearBit(lowestFree);
    change(lowestFree, receipt);
  }

  /** Removes receipts that no job can ask for any more, given that all earlier jobs have run. */
  public void expire(long allRunBeforeMillis) {
    expiredBefore = allRunBeforeMillis - windowMillis;
    int removed = 0;
    while (removed < EXPIRED_AT_ONCE && removeOldestIfExpired()) {
      removed++;
    }
  }

  private boolean removeOldestIfExpired() {
    if (numbers.isEmpty()) {
      return false;
    }
    int oldest = numbers.values().iterator().next();
    boolean expired = requireNonNull(byNumber.get(oldest)).timeMillis() < expiredBefore;
    if (expired) {
      change(oldest, null);
    }
    return expired;
  }

  private void change(int number, @Nullable Receipt receipt) {
    Receipt old = store(number, receipt);
    if (!replaced.containsKey(number)) {
      replaced.put(number, old);
    }
    if (old != null) {
      numbers.remove(old.id());
      taken.clear(number);
      lowestFree = Math.min(lowestFree, number);
      used -= size(old);
    }
    if (receipt != null) {
      index(number, receipt);
    }
  }

  private @Nullable Receipt store(int number, @Nullable Receipt receipt) {
    while (byNumber.size() <= number) {
      byNumber.add(null);
    }
    return byNumber.set(number, receipt);
  }

  private void index(int number, Receipt receipt) {
    numbers.put(receipt.id(), number);
    taken.set(number);
    used += size(receipt);
  }

  /** Hands over the record key and value of each receipt that differs from the last commit. */
  public void writeChanges(BiConsumer<byte[], byte @Nullable []> write) {
    for (int number : replaced.keySet()) {
      write.accept(StateFormat.receiptKey(number), StateFormat.receiptValue(byNumber.get(number)));
    }
  }

  /** The changes have been committed. */
  public void commit() {
    replaced.clear();
  }

  /** Goes back to the last commit. */
  public void rollBack() {
    if (!replaced.isEmpty()) {
      replaced.forEach(this::store);
      replaced.clear();
      finishRestore();
    }
  }

  /** Folds in a record of the topic. Nothing else may be called until {@link #finishRestore}. */
  public void restore(StateFormat.NumberedReceipt record) {
    store(record.number(), record.receipt());
  }

  /** Indexes the receipts. It never refuses: what was stored under a larger quota stays. */
  public void finishRestore() {
    numbers.clear();
    taken.clear();
    lowestFree = 0;
    used = 0;
    IntStream.range(0, byNumber.size())
        .filter(number -> byNumber.get(number) != null)
        .boxed()
        .sorted(
            Comparator.comparingLong(number -> requireNonNull(byNumber.get(number)).timeMillis()))
        .forEach(number -> index(number, requireNonNull(byNumber.get(number))));
  }

  public int count() {
    return numbers.size();
  }

  public double usedShare() {
    return (double) used / quota;
  }

  /** About how much memory {@link #writeChanges} will take. */
  public long changedBytes() {
    return (long) replaced.size() * BYTES_PER_RECEIPT;
  }

  private static int size(Receipt receipt) {
    return BYTES_PER_RECEIPT + receipt.result().length;
  }
}
