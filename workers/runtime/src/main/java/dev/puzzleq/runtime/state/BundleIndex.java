package dev.puzzleq.runtime.state;

import java.util.function.IntConsumer;

/**
 * Tells which bundles may hold the receipt with an id. It is a hash table with linear probing, of
 * one int for each receipt: 8 bits of the id, and the bundle's number. A library's map from long to
 * int would take three times the heap.
 *
 * <p>Nothing is ever removed. The caller reads a bundle to be sure, so a slot that is out of date
 * does no harm, and it builds a new index once this one {@link #suits} no longer.
 */
final class BundleIndex {
  /** The heap that a receipt takes here at most, since the table is built half full. */
  static final int BYTES_PER_RECEIPT = 2 * Integer.BYTES;

  static final int MOST_BUNDLES = (1 << 24) - 1;

  private static final int LEAST_SLOTS = 256;

  /** 0 is a free slot, so a bundle's number is stored plus one. */
  private final int[] slots;

  private int filled;

  BundleIndex(int receipts) {
    slots = new int[Math.max(LEAST_SLOTS, 2 * receipts)];
  }

  /** Whether there is room for the added receipts, and not far too much for all that are live. */
  boolean suits(int added, int live) {
    return filled + added <= slots.length / 5 * 4 && slots.length <= LEAST_SLOTS + 3L * live;
  }

  void add(long[] ids, int bundle) {
    for (long id : ids) {
      int at = firstSlot(id);
      while (slots[at] != 0) {
        at = next(at);
      }
      slots[at] = ((bundle + 1) << 8) | (int) (id & 0xff);
    }
    filled += ids.length;
  }

  void forEachCandidate(long id, IntConsumer bundle) {
    for (int at = firstSlot(id); slots[at] != 0; at = next(at)) {
      if ((byte) slots[at] == (byte) id) {
        bundle.accept((slots[at] >>> 8) - 1);
      }
    }
  }

  /** An id is a part of a SHA-256, so its bits are spread evenly already. */
  private int firstSlot(long id) {
    return (int) (((id >>> 32) * slots.length) >>> 32);
  }

  private int next(int at) {
    return at + 1 == slots.length ? 0 : at + 1;
  }
}
