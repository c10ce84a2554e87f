package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.wire.Rejection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The receipts of all keys whose home is one partition.
 *
 * <p>The receipts of one batch are stored together, in <em>bundles</em>, because a record for each
 * would cost as much as its reply. A bundle never changes, and goes when its last receipt expires.
 *
 * <p>Each bundle has a number, which is its key in the state topic and is used again once the
 * bundle has gone. The compacted topic therefore never holds more records than there were bundles
 * at one time. With keys that were never used again, it would also hold an hour of tombstones.
 */
public final class Receipts {
  /** The heap that a receipt takes besides its result's bytes, if it is alone in its bundle. */
  private static final int BYTES_PER_RECEIPT = 190;

  private static final int BUNDLE_BYTES = 32 * 1024;

  /** Bounds the tombstones in one transaction. */
  private static final int EXPIRED_AT_ONCE = 5000;

  private final long quota;
  private final long windowMillis;
  private final Map<Receipt.Id, Receipt> byId = new HashMap<>();

  /** A number that is free has an empty bundle. */
  private final List<List<Receipt>> bundles = new ArrayList<>();

  private final BitSet taken = new BitSet();

  /** The bundles' numbers. Forwarded jobs are a little older than their place. */
  private final Queue<Integer> oldestFirst = new ArrayDeque<>();

  /** For each number that the batch has changed, the bundle that it had at the last commit. */
  private final Map<Integer, List<Receipt>> replaced = new HashMap<>();

  private final List<Receipt> unbundled = new ArrayList<>();
  private int unbundledBytes;
  private long changedBytes;
  private long used;
  private long expiredBefore = Long.MIN_VALUE;

  public Receipts(long quota, Duration window) {
    this.quota = quota;
    this.windowMillis = window.toMillis();
  }

  /** The receipt with this id, if a job that reached Kafka at this time is within its window. */
  public @Nullable Receipt find(Receipt.Id id, long timeMillis) {
    Receipt receipt = byId.get(id);
    return receipt != null && timeMillis - receipt.timeMillis() <= windowMillis ? receipt : null;
  }

  /** Throws a rejection unless {@link #add} can take this receipt. */
  public void makeRoomFor(Receipt receipt, int maxRecordBytes) {
    StateFormat.checkFits(receipt.result().length, maxRecordBytes);
    while (used + size(receipt) > quota) {
      if (!removeOldestIfExpired()) {
        throw new Rejection(
            ErrorCode.CAPACITY_EXCEEDED,
            "this key's partition has no room for another receipt, so nothing was changed; retry later, or ask the operator to raise --receipt-quota or shorten --idempotency-window");
      }
    }
    int bundleBytes = unbundledBytes + StateFormat.bytesOf(receipt);
    if (!StateFormat.fits(bundleBytes, Math.min(BUNDLE_BYTES, maxRecordBytes))) {
      bundle();
    }
  }

  public void add(Receipt receipt) {
    unbundled.add(receipt);
    unbundledBytes += StateFormat.bytesOf(receipt);
    changedBytes += size(receipt);
    index(receipt);
  }

  /** An idempotency key that is used again after its window has two receipts for a while. */
  private void index(Receipt receipt) {
    byId.merge(receipt.id(), receipt, (a, b) -> a.timeMillis() > b.timeMillis() ? a : b);
    used += size(receipt);
  }

  private void bundle() {
    if (!unbundled.isEmpty()) {
      int number = taken.nextClearBit(0);
      change(number, List.copyOf(unbundled));
      oldestFirst.add(number);
      unbundled.clear();
      unbundledBytes = 0;
    }
  }

  /** Removes receipts that no job can ask for any more, given that all earlier jobs have run. */
  public void expire(long allRunBeforeMillis) {
    bundle();
    expiredBefore = allRunBeforeMillis - windowMillis;
    int removed = 0;
    while (removed < EXPIRED_AT_ONCE && removeOldestIfExpired()) {
      removed++;
    }
  }

  private boolean removeOldestIfExpired() {
    Integer oldest = oldestFirst.peek();
    if (oldest == null || newestMillis(oldest) >= expiredBefore) {
      return false;
    }
    for (Receipt receipt : bundles.get(oldest)) {
      byId.remove(receipt.id(), receipt);
      used -= size(receipt);
    }
    change(oldestFirst.remove(), List.of());
    changedBytes += BYTES_PER_RECEIPT;
    return true;
  }

  private long newestMillis(int number) {
    return bundles.get(number).stream().mapToLong(Receipt::timeMillis).max().orElseThrow();
  }

  private void change(int number, List<Receipt> bundle) {
    replaced.putIfAbsent(number, store(number, bundle));
  }

  private List<Receipt> store(int number, List<Receipt> bundle) {
    while (bundles.size() <= number) {
      bundles.add(List.of());
    }
    taken.set(number, !bundle.isEmpty());
    return bundles.set(number, bundle);
  }

  /** Hands over the record key and value of each bundle that differs from the last commit. */
  public void writeChanges(BiConsumer<byte[], byte @Nullable []> write) {
    bundle();
    for (int number : replaced.keySet()) {
      write.accept(StateFormat.bundleKey(number), StateFormat.bundleValue(bundles.get(number)));
    }
  }

  /** The changes have been committed. */
  public void commit() {
    replaced.clear();
    changedBytes = 0;
  }

  /** Goes back to the last commit. */
  public void rollBack() {
    if (changedBytes > 0) {
      bundle();
      replaced.forEach(this::store);
      replaced.clear();
      changedBytes = 0;
      finishRestore();
    }
  }

  /** Folds in a record of the topic. Nothing else may be called until {@link #finishRestore}. */
  public void restore(StateFormat.Bundle record) {
    store(record.number(), record.receipts());
  }

  /** Indexes the receipts. It never refuses: what was stored under a larger quota stays. */
  public void finishRestore() {
    byId.clear();
    oldestFirst.clear();
    used = 0;
    long[] newest = new long[bundles.size()];
    taken.stream().forEach(number -> newest[number] = newestMillis(number));
    taken.stream()
        .boxed()
        .sorted(Comparator.comparingLong(number -> newest[number]))
        .forEachOrdered(oldestFirst::add);
    bundles.forEach(bundle -> bundle.forEach(this::index));
  }

  public int count() {
    return byId.size();
  }

  public double usedShare() {
    return (double) used / quota;
  }

  /** About how much memory {@link #writeChanges} will take. */
  public long changedBytes() {
    return changedBytes;
  }

  private static int size(Receipt receipt) {
    return BYTES_PER_RECEIPT + receipt.result().length;
  }
}
