package dev.puzzleq.runtime.state;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One job's view of its key's entries. Nothing reaches the store until {@link #keep}. */
public final class Staged implements Entries {
  private final Store store;
  private final DerivedCache cache;
  private final Slot slot;
  private byte[][] entries;
  private boolean usedDerived;

  Staged(Store store, DerivedCache cache, Slot slot) {
    this.store = store;
    this.cache = cache;
    this.slot = slot;
    this.entries = slot.entries;
  }

  @Override
  public byte @Nullable [] get(int index) {
    return Slot.at(entries, index);
  }

  @Override
  public void put(int index, byte[] value) {
    if (entries == slot.entries || index >= entries.length) {
      entries = Arrays.copyOf(entries, Math.max(entries.length, index + 1));
    }
    entries[index] = value;
  }

  @Override
  public void clear() {
    entries = Slot.NONE;
    cache.drop(slot);
  }

  @Override
  public <T> T derived(Class<T> type, long bytes, Supplier<T> derive) {
    usedDerived = true;
    return type.cast(cache.get(slot, bytes, derive));
  }

  /** Throws a rejection, and keeps nothing, if the partition has no room. */
  public void keep() {
    if (entries != slot.entries) {
      store.change(slot, entries);
    }
  }

  public void discard() {
    if (usedDerived) {
      cache.drop(slot);
    }
  }
}
