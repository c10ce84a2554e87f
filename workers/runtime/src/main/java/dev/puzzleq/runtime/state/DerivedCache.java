package dev.puzzleq.runtime.state;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Bounds the memory of the values that one thread has derived from its state. The oldest value is
 * evicted first, whether it is in use or not, so that a hit needs no bookkeeping.
 */
public final class DerivedCache {
  private final Set<Slot> holders = new LinkedHashSet<>();
  private final long limit;
  private long used;

  public DerivedCache(long limit) {
    this.limit = limit;
  }

  Object get(Slot slot, long bytes, Supplier<?> derive) {
    if (slot.derived == null) {
      while (used + bytes > limit && !holders.isEmpty()) {
        drop(holders.iterator().next());
      }
      slot.derived = derive.get();
      slot.derivedBytes = bytes;
      used += bytes;
      holders.add(slot);
    }
    return slot.derived;
  }

  void drop(Slot slot) {
    if (slot.derived != null) {
      holders.remove(slot);
      used -= slot.derivedBytes;
      slot.derived = null;
    }
  }
}
