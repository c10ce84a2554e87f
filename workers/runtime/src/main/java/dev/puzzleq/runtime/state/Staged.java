package dev.puzzleq.runtime.state;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One job's view of its key's entries. Nothing reaches the store until {@link #keep}. */
public final class Staged implements Entries {
  private final Store store;
  private final DerivedCache cache;
  private final Slot slot;
  private byte[][] entries;
  private int largestPut;
  private boolean change;
  private boolean usedDerived;

  Staged(Store store, DerivedCache cache, Slot slot) {
    this.store = store;
    this.cache = cache;
    this.slot = slot;
    this.entries = slot.entries;
  }

  @Override
  public byte[] key() {
    return slot.name.get();
  }

  @Override
  public byte @Nullable [] get(int index) {
    return Slot.at(entries, index);
  }

  @Override
  public void put(int index, byte[] value) {
    Objects.checkIndex(index, LAST_INDEX + 1);
    if (entries == slot.entries || index >= entries.length) {
      entries = Arrays.copyOf(entries, Math.max(entries.length, index + 1));
    }
    entries[index] = value;
    largestPut = Math.max(largestPut, value.length);
    change = true;
  }

  @Override
  public void clear() {
    entries = Slot.NONE;
    cache.drop(slot);
    change = true;
  }

  @Override
  public void countAsChange() {
    change = true;
  }

  @Override
  public <T> T derived(Class<T> type, long bytes, Supplier<T> derive) {
    usedDerived = true;
    return type.cast(cache.get(slot, bytes, derive));
  }

  public boolean isChange() {
    return change;
  }

  /**
   * Hands the writes to the store. Throws a rejection, and keeps nothing, if the partition has no
   * room or an entry would not fit a record of the state topic.
   */
  public void keep(int maxRecordBytes) {
    if (entries != slot.entries) {
      StateFormat.checkFits(slot.name.get().length + largestPut, maxRecordBytes);
      store.change(slot, entries);
    }
  }

  /** Forgets the derived value, which the job may have changed along with its dropped writes. */
  public void discard() {
    if (usedDerived) {
      cache.drop(slot);
    }
  }
}
