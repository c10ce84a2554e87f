package dev.puzzleq.runtime.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Job;
import dev.puzzleq.runtime.job.Outcome;
import java.nio.ByteBuffer;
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
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The receipts of one home, in {@link Bundles}. A bundle never changes, and is dropped whole. All
 * times are those of the {@link HomeClock}.
 *
 * <p>A receipt stays until a new one needs its room, and is never dropped within its window. So no
 * outage or setting can cost a receipt while the quota has room. Only a forwarded job, which can
 * run after newer ones, may find that its receipt has gone: see {@link #mayHaveDropped}.
 *
 * <p>A bundle's number is its key in the state topic, and is used again once the bundle has gone.
 */
public final class Receipts {
  private static final long DAY_MILLIS = Duration.ofHours(24).toMillis();

  /** The heap that a bundle takes besides its bytes: array header, boxed number and tree node. */
  private static final int BYTES_PER_BUNDLE = 80;

  private static final int BUNDLE_BYTES = 8 * 1024;
  private static final int BYTES_PER_TOMBSTONE = 150;

  /** Bounds one job's tombstones, once the receipts are far over a quota that was lowered. */
  private static final int DROPPED_AT_ONCE = 1000;

  /**
   * What a job's idempotency key means.
   *
   * @param earlier the outcome of the job that this one is a copy of, if there is one
   * @param inDoubt an earlier copy's receipt may have been dropped
   */
  record Claim(@Nullable Outcome earlier, boolean inDoubt, long id, int check, long timeMillis) {
    Receipt of(Outcome outcome) {
      return new Receipt(id, check, timeMillis, outcome);
    }
  }

  /** Bundles whose receipts count equally long, and the receipts that will make the next one. */
  private final class Shelf {
    final long lifeMillis;
    final NavigableSet<Integer> oldestFirst =
        new TreeSet<>(
            Comparator.<Integer>comparingLong(Receipts.this::timeOf).thenComparingInt(it -> it));
    final Map<Long, Receipt> unbundled = new HashMap<>();
    int unbundledBytes;
    long bundledBytes;

    Shelf(long lifeMillis) {
      this.lifeMillis = lifeMillis;
    }

    long oldestMillis() {
      return oldestFirst.isEmpty() ? Long.MAX_VALUE : timeOf(oldestFirst.first());
    }

    long newestMillis() {
      return oldestFirst.isEmpty() ? 0 : timeOf(oldestFirst.last());
    }
  }

  private final long quota;
  private final long heapShare;
  private final long windowMillis;
  private final Shelf brief;
  private final Shelf lasting;
  private final List<Shelf> shelves;

  /** By number. A number that is free has null. */
  private final List<byte @Nullable []> bundles = new ArrayList<>();

  private final BitSet taken = new BitSet();
  private BundleIndex index = new BundleIndex(0);
  private int bundled;

  /** The time of the newest receipt that has been dropped. */
  private long droppedTo = Long.MIN_VALUE;

  private final Set<Integer> changed = new HashSet<>();
  private final Deque<Runnable> undo = new ArrayDeque<>();
  private long changedBytes;

  /** A quota above the heap's share is for receipts that are needed, and not for old ones. */
  public Receipts(long quota, long heapShare, Duration window) {
    this.quota = quota;
    this.heapShare = heapShare;
    windowMillis = window.toMillis();
    brief = new Shelf(windowMillis);
    lasting = new Shelf(Math.max(windowMillis, DAY_MILLIS));
    shelves = List.of(brief, lasting);
  }

  /** Null if the job lacks either key. Rejects it if another request has had both. */
  @Nullable Claim claim(Job job, JsonIn json, HomeClock clock) {
    byte[] key = job.stateKey();
    byte[] idempotencyKey = job.header(HeaderNames.IDEMPOTENCY_KEY);
    if (key == null || idempotencyKey == null) {
      return null;
    }
    HomeClock.Arrival arrival = clock.arrivalOf(job);
    ByteBuffer hash = Receipt.hash(key, idempotencyKey);
    long id = hash.getLong();
    int salt = hash.getInt();
    int check = salt ^ (int) json.fingerprint();
    Receipt receipt = find(id, arrival.earliest());
    byte[] sent = requireNonNullElse(job.record.value(), new byte[0]);
    // State versions 2 and 3 have a check of the request's bytes as they were sent.
    if (receipt != null
        && receipt.check() != check
        && receipt.check() != (salt ^ Receipt.sha256(sent).getInt())) {
      throw new Rejection(
          ErrorCode.IDEMPOTENCY_KEY_REUSED,
          "an earlier job with this key had the same "
              + HeaderNames.IDEMPOTENCY_KEY
              + " and another request, so this one was not run; to retry, send that request again, and give only a new change a new idempotency key");
    }
    boolean inDoubt = job.wasForwarded() && mayHaveDropped(arrival.likeliest());
    return new Claim(
        receipt == null ? null : receipt.outcome(), inDoubt, id, check, arrival.latest());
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

  /** Drops as few receipts as will make room for this one, and returns whether there is room. */
  boolean makeRoomFor(Receipt receipt) {
    int bytes = Bundles.mostBytes(receipt);
    for (int dropped = 0; dropped < DROPPED_AT_ONCE; dropped++) {
      Integer number = nextToGo(bytes, receipt.timeMillis());
      if (number == null) {
        return hasRoomFor(bytes);
      }
      long before = droppedTo;
      undo.push(() -> droppedTo = before);
      droppedTo = Math.max(droppedTo, timeOf(number));
      change(number, null);
      changedBytes += BYTES_PER_TOMBSTONE;
    }
    return true;
  }

  private boolean hasRoomFor(int bytes) {
    return usedBytes() + bytes <= quota
        && brief.oldestFirst.size() + lasting.oldestFirst.size() < BundleIndex.MOST_BUNDLES / 2;
  }

  /** Null if these bytes have room, or no bundle may give way to them. */
  private @Nullable Integer nextToGo(int bytes, long nowMillis) {
    if (!hasRoomFor(bytes)) {
      return oldestAt(nowMillis);
    }
    return usedBytes() + bytes > heapShare ? oldestAt(nowMillis - windowMillis) : null;
  }

  /**
   * The oldest bundle, if its window had passed at this time. Lasting receipts are passed over, but
   * not at much cost to forwarded jobs: only while they take under a quarter of the quota, and only
   * for a bundle that is two windows old.
   */
  private @Nullable Integer oldestAt(long nowMillis) {
    boolean passedOver =
        lasting.oldestMillis() >= nowMillis - lasting.lifeMillis
            && lasting.bundledBytes < quota / 4
            && brief.oldestMillis() < nowMillis - 2 * windowMillis;
    Shelf shelf = passedOver || brief.oldestMillis() <= lasting.oldestMillis() ? brief : lasting;
    return shelf.oldestMillis() < nowMillis - windowMillis ? shelf.oldestFirst.first() : null;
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

  private void bundle(Shelf shelf) {
    if (!shelf.unbundled.isEmpty()) {
      byte[] bundle = Bundles.of(List.copyOf(shelf.unbundled.values()), shelf.equals(lasting));
      shelf.unbundled.clear();
      shelf.unbundledBytes = 0;
      change(taken.nextClearBit(0), bundle);
    }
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
    byte[] before = bundles.get(number);
    if (before != null) {
      int receipts = Bundles.ids(before).length;
      shelfOf(before).oldestFirst.remove(number);
      shelfOf(before).bundledBytes -= heapBytes(before, receipts);
      bundled -= receipts;
    }
    bundles.set(number, bundle);
    taken.set(number, bundle != null);
    long[] ids = bundle == null ? new long[0] : Bundles.ids(bundle);
    if (bundle != null) {
      shelfOf(bundle).oldestFirst.add(number);
      shelfOf(bundle).bundledBytes += heapBytes(bundle, ids.length);
      bundled += ids.length;
    }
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

  /** Every number that has had a bundle, as an index. A number that is free has null. */
  List<byte @Nullable []> bundles() {
    return Collections.unmodifiableList(bundles);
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

  /**
   * Folds in a record of the topic. Of what was stored under a larger quota it keeps all that is
   * within its window, and forgets as much of the rest as it must.
   */
  void restore(StateFormat.Bundle record) {
    store(record.number(), record.bytes() == null ? null : record.bytes().get());
    for (Integer number; (number = nextToGo(0, newestMillis())) != null; ) {
      droppedTo = Math.max(droppedTo, timeOf(number));
      store(number, null);
    }
  }

  /**
   * A receipt that was dropped while the window was shorter casts no doubt on jobs that come later.
   *
   * @param nowMillis the time of the last job that has run
   */
  void finishRestore(long droppedToMillis, long nowMillis) {
    droppedTo = Math.min(Math.max(droppedTo, droppedToMillis), nowMillis - windowMillis - 1);
  }

  long droppedToMillis() {
    return droppedTo;
  }

  /** The time of the newest receipt that has been bundled, or 0. */
  long newestMillis() {
    return Math.max(brief.newestMillis(), lasting.newestMillis());
  }

  public int count() {
    return bundled + brief.unbundled.size() + lasting.unbundled.size();
  }

  /** The share of the quota that receipts take which could not give way to a job of this time. */
  public double usedShare(long nowMillis) {
    long inWindow = 0;
    for (Shelf shelf : shelves) {
      for (int number : shelf.oldestFirst.descendingSet()) {
        if (timeOf(number) + windowMillis < nowMillis) {
          break;
        }
        inWindow += heapBytes(at(number), 0);
      }
    }
    long withoutIndex = usedBytes() - (long) bundled * BundleIndex.BYTES_PER_RECEIPT;
    return inWindow == 0 ? 0 : (double) inWindow / withoutIndex * usedBytes() / quota;
  }

  /** By how much the receipts are over their quota. */
  long overdraftBytes() {
    return Math.max(0, usedBytes() - quota);
  }

  /** About how much memory {@link #writeChanges} will take. */
  long changedBytes() {
    return changedBytes;
  }

  public long usedBytes() {
    return brief.bundledBytes
        + brief.unbundledBytes
        + lasting.bundledBytes
        + lasting.unbundledBytes;
  }

  private static long heapBytes(byte[] bundle, int receipts) {
    return BYTES_PER_BUNDLE + bundle.length + (long) receipts * BundleIndex.BYTES_PER_RECEIPT;
  }

  private byte[] at(int number) {
    return requireNonNull(bundles.get(number));
  }

  /** A bundle is as old as its newest receipt. */
  private long timeOf(int number) {
    return Bundles.newestMillis(at(number));
  }

  private Shelf shelfOf(byte[] bundle) {
    return Bundles.isLasting(bundle) ? lasting : brief;
  }
}
