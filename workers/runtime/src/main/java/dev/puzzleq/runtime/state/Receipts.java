package dev.puzzleq.runtime.state;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The receipts of one home, in {@link Bundles}. A bundle never changes, and is dropped whole.
 *
 * <p>Receipts are dropped by the times of this home's own jobs, so neither an outage, nor a
 * worker's clock, nor another partition has a say. A job can still be older than those, if it
 * waited on another partition before it was forwarded. So receipts are kept well past their window
 * while there is room, and {@link #mayHaveDropped} tells of the job that waited even longer.
 *
 * <p>A bundle's number is its key in the state topic, and is used again once the bundle has gone.
 * With keys that were never used again, the topic would hold a week of tombstones.
 */
public final class Receipts {
  private static final Duration LASTING = Duration.ofHours(24);

  /** The bounds on how long a forwarded job may wait at no risk, while there is room. */
  private static final Duration LEAST_SLACK = Duration.ofSeconds(15);

  private static final Duration MOST_SLACK = Duration.ofMinutes(10);

  /** The heap that a bundle takes besides its bytes: array header, padding, and two references. */
  private static final int BYTES_PER_BUNDLE = 44;

  private static final int BUNDLE_BYTES = 8 * 1024;

  /** Bounds the tombstones in one transaction. */
  private static final int EXPIRED_AT_ONCE = 5000;

  private static final int BYTES_PER_TOMBSTONE = 150;

  /** Bundles whose receipts last equally long, and the receipts that will make the next one. */
  private static final class Shelf {
    final boolean lasting;
    final long lifeMillis;

    /** Bundles are in the order of their creation, so their times can be slightly out of order. */
    final Deque<Integer> oldestFirst = new ArrayDeque<>();

    final Map<Long, Receipt> unbundled = new HashMap<>();
    int unbundledBytes;

    Shelf(boolean lasting, long lifeMillis) {
      this.lasting = lasting;
      this.lifeMillis = lifeMillis;
    }
  }

  private final long quota;
  private final long windowMillis;
  private final long slackMillis;
  private final Shelf brief;
  private final Shelf lasting;
  private final List<Shelf> shelves;

  /** By number. A number that is free has null. */
  private final List<byte @Nullable []> bundles = new ArrayList<>();

  private final BitSet taken = new BitSet();
  private BundleIndex index = new BundleIndex(0);
  private int bundled;
  private long bundledBytes;

  /** The time of the newest receipt that has been dropped. */
  private long droppedTo = Long.MIN_VALUE;

  /** No job that ran during the last full period of slack had reached Kafka before this time. */
  private long horizon = Long.MIN_VALUE;

  private long oldestInPeriod = Long.MAX_VALUE;
  private long periodEndsAt = Long.MAX_VALUE;

  private final Set<Integer> changed = new HashSet<>();
  private final Deque<Runnable> undo = new ArrayDeque<>();
  private long changedBytes;

  public Receipts(long quota, Duration window) {
    this.quota = quota;
    windowMillis = window.toMillis();
    slackMillis = Math.min(MOST_SLACK.toMillis(), Math.max(LEAST_SLACK.toMillis(), windowMillis));
    brief = new Shelf(false, windowMillis);
    lasting = new Shelf(true, Math.max(windowMillis, LASTING.toMillis()));
    shelves = List.of(brief, lasting);
  }

  /**
   * The newest receipt with this id that still counts for a job that reached Kafka at this time.
   */
  @Nullable Receipt find(long id, long arrivalMillis) {
    var found = new ArrayList<Receipt>(0);
    for (Shelf shelf : shelves) {
      Receipt receipt = shelf.unbundled.get(id);
      if (receipt != null && receipt.timeMillis() + shelf.lifeMillis >= arrivalMillis) {
        found.add(receipt);
      }
    }
    index.forEachCandidate(
        id,
        number -> {
          byte[] bundle = bundles.get(number);
          if (bundle != null) {
            Bundles.read(bundle, other -> other == id).stream()
                .filter(each -> each.timeMillis() + shelfOf(bundle).lifeMillis >= arrivalMillis)
                .forEach(found::add);
          }
        });
    return found.isEmpty()
        ? null
        : Collections.max(found, Comparator.comparingLong(Receipt::timeMillis));
  }

  /** Whether a receipt is gone that was within the window of a job that reached Kafka then. */
  boolean mayHaveDropped(long arrivalMillis) {
    return arrivalMillis - windowMillis <= droppedTo;
  }

  /**
   * Drops as few receipts as will make room for this one, and returns whether there is room. It
   * leaves a twentieth of a window to spare, for the forwarded jobs that are under way.
   */
  boolean makeRoomFor(Receipt receipt, long arrivalMillis) {
    long before = arrivalMillis - windowMillis - windowMillis / 20;
    while (usedBytes() + Bundles.mostBytes(receipt) > quota
        || taken.length() >= BundleIndex.MOST_BUNDLES / 2) {
      if (!dropOldest(brief, before) && !dropOldest(lasting, before)) {
        return false;
      }
    }
    return true;
  }

  /** Adds a receipt that fits a record of the topic, whether or not the quota has room. */
  void add(Receipt receipt, boolean isLasting, int maxRecordBytes) {
    Shelf shelf = isLasting ? lasting : brief;
    int bytes = Bundles.mostBytes(receipt);
    // A small quota has small bundles, or one live receipt would hold most of it.
    int most = (int) Math.min(Math.min(BUNDLE_BYTES, maxRecordBytes), quota / 16);
    if (!StateFormat.fits(shelf.unbundledBytes + bytes, most)) {
      bundle(shelf);
    }
    shelf.unbundled.put(receipt.id(), receipt);
    shelf.unbundledBytes += bytes;
    changedBytes += bytes;
  }

  /** Notes that a job has run which reached Kafka at this time. */
  void jobRan(long arrivalMillis) {
    oldestInPeriod = Math.min(oldestInPeriod, arrivalMillis);
  }

  /** Drops the receipts that no job of the last period could have asked for. */
  void expire(long nowMillis) {
    if (nowMillis >= periodEndsAt) {
      horizon = oldestInPeriod;
      oldestInPeriod = Long.MAX_VALUE;
      periodEndsAt = Long.MAX_VALUE;
    } else if (periodEndsAt == Long.MAX_VALUE && oldestInPeriod != Long.MAX_VALUE) {
      periodEndsAt = nowMillis + slackMillis;
    }
    for (Shelf shelf : horizon == Long.MIN_VALUE ? List.<Shelf>of() : shelves) {
      int left = EXPIRED_AT_ONCE;
      while (left > 0 && dropOldest(shelf, horizon - shelf.lifeMillis)) {
        left--;
      }
    }
  }

  private void bundle(Shelf shelf) {
    if (!shelf.unbundled.isEmpty()) {
      byte[] bundle = Bundles.of(List.copyOf(shelf.unbundled.values()), shelf.lasting);
      shelf.unbundled.clear();
      shelf.unbundledBytes = 0;
      int number = taken.nextClearBit(0);
      shelf.oldestFirst.addLast(number);
      undo.push(shelf.oldestFirst::removeLast);
      change(number, bundle);
    }
  }

  private boolean dropOldest(Shelf shelf, long beforeMillis) {
    Integer oldest = shelf.oldestFirst.peekFirst();
    if (oldest == null || newestMillis(oldest) >= beforeMillis) {
      return false;
    }
    long droppedBefore = droppedTo;
    droppedTo = Math.max(droppedTo, newestMillis(oldest));
    shelf.oldestFirst.removeFirst();
    undo.push(
        () -> {
          shelf.oldestFirst.addFirst(oldest);
          droppedTo = droppedBefore;
        });
    change(oldest, null);
    changedBytes += BYTES_PER_TOMBSTONE;
    return true;
  }

  private void change(int number, byte @Nullable [] bundle) {
    byte[] before = store(number, bundle);
    undo.push(() -> store(number, before));
    changed.add(number);
  }

  /** Puts a bundle, or none, under a number, and returns what was there. */
  private byte @Nullable [] store(int number, byte @Nullable [] bundle) {
    while (bundles.size() <= number) {
      bundles.add(null);
    }
    byte[] before = bundles.set(number, bundle);
    taken.set(number, bundle != null);
    long[] ids = bundle == null ? new long[0] : Bundles.ids(bundle);
    bundled += ids.length - (before == null ? 0 : Bundles.ids(before).length);
    bundledBytes += heapBytes(bundle) - heapBytes(before);
    if (index.suits(ids.length, bundled)) {
      index.add(ids, number);
    } else {
      index = new BundleIndex(bundled);
      taken.stream().forEach(each -> index.add(Bundles.ids(at(each)), each));
    }
    return before;
  }

  /** Hands over the record key and value of each bundle that differs from the last commit. */
  void writeChanges(BiConsumer<byte[], byte @Nullable []> write) {
    shelves.forEach(this::bundle);
    changed.forEach(number -> write.accept(StateFormat.bundleKey(number), bundles.get(number)));
  }

  /** The changes have been committed. */
  void commit() {
    undo.clear();
    changed.clear();
    changedBytes = 0;
  }

  /** Goes back to the last commit, in time that depends on the batch alone. */
  void rollBack() {
    shelves.forEach(this::bundle);
    undo.forEach(Runnable::run);
    commit();
  }

  /** Folds in a record of the topic. Nothing else may be called until {@link #finishRestore}. */
  void restore(StateFormat.Bundle record) {
    store(record.number(), record.bytes() == null ? null : record.bytes().get());
    shelves.forEach(shelf -> shelf.oldestFirst.clear());
  }

  /** It never refuses: what was stored under a larger quota stays. */
  void finishRestore(long droppedToMillis) {
    droppedTo = droppedToMillis;
    if (brief.oldestFirst.isEmpty() && lasting.oldestFirst.isEmpty()) {
      taken.stream()
          .boxed()
          .sorted(Comparator.comparingLong(this::newestMillis))
          .forEachOrdered(number -> shelfOf(at(number)).oldestFirst.addLast(number));
    }
  }

  long droppedToMillis() {
    return droppedTo;
  }

  public int count() {
    return bundled + brief.unbundled.size() + lasting.unbundled.size();
  }

  /** The share of the quota that receipts take which could not give way to a job of this time. */
  double usedShare(long nowMillis) {
    long inWindow =
        taken.stream()
            .filter(number -> newestMillis(number) + windowMillis >= nowMillis)
            .mapToLong(number -> heapBytes(at(number)))
            .sum();
    return inWindow == 0 ? 0 : (double) inWindow / bundledBytes * usedBytes() / quota;
  }

  /** By how much the receipts are over their quota. */
  long overdraftBytes() {
    return Math.max(0, usedBytes() - quota);
  }

  /** About how much memory {@link #writeChanges} will take. */
  long changedBytes() {
    return changedBytes;
  }

  private long usedBytes() {
    return bundledBytes
        + (long) bundled * BundleIndex.BYTES_PER_RECEIPT
        + brief.unbundledBytes
        + lasting.unbundledBytes;
  }

  private static long heapBytes(byte @Nullable [] bundle) {
    return bundle == null ? 0 : BYTES_PER_BUNDLE + bundle.length;
  }

  private byte[] at(int number) {
    return requireNonNull(bundles.get(number));
  }

  private long newestMillis(int number) {
    return Bundles.newestMillis(at(number));
  }

  private Shelf shelfOf(byte[] bundle) {
    return Bundles.isLasting(bundle) ? lasting : brief;
  }
}
