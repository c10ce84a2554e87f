package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.wire.Rejection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The state of all keys whose home is one partition. */
public final class Store {
  /** What a key costs besides its name and entries: the map's node, the slot, array headers. */
  private static final int BYTES_PER_KEY = 200;

  private static final int BYTES_PER_CHANGE = 150;

  private final Map<Bytes, Slot> slots = new HashMap<>();
  private final List<Slot> changed = new ArrayList<>();
  private final DerivedCache cache;
  private final ToLongFunction<byte[]> footprint;
  private final long quota;
  private long used;
  private long changedBytes;

  /** The footprint tells, from a key's header, how large its entries can ever become. */
  public Store(DerivedCache cache, ToLongFunction<byte[]> footprint, long quota) {
    this.cache = cache;
    this.footprint = footprint;
    this.quota = quota;
  }

  public Staged stage(byte[] key) {
    Bytes name = Bytes.wrap(key);
    Slot slot = slots.get(name);
    return new Staged(this, cache, slot == null ? new Slot(name) : slot);
  }

  void change(Slot slot, byte[][] entries) {
    if (Slot.at(entries, 0) != Slot.at(slot.entries, 0)) {
      long charge = charge(slot.name, entries);
      if (charge > slot.charge && used + charge - slot.charge > quota) {
        throw new Rejection(
            ErrorCode.CAPACITY_EXCEEDED,
            "this key's partition is full; delete what you no longer need and retry, or ask the operator to raise the quota");
      }
      used += charge - slot.charge;
      slot.charge = charge;
      slots.put(slot.name, slot);
    }
    for (int i = 0; i < Math.max(entries.length, slot.entries.length); i++) {
      byte[] before = Slot.at(slot.entries, i);
      byte[] after = Slot.at(entries, i);
      if (after != before && before == Slot.at(slot.written, i)) {
        changedBytes +=
            BYTES_PER_CHANGE + slot.name.get().length + (after == null ? 0 : after.length);
      }
    }
    if (slot.entries == slot.written) {
      changed.add(slot);
    }
    slot.entries = entries;
  }

  /** Hands over the key and value of each entry that changed since last time, once each. */
  public void flush(BiConsumer<byte[], byte @Nullable []> write) {
    for (Slot slot : changed) {
      for (int i = 0; i < Math.max(slot.entries.length, slot.written.length); i++) {
        byte[] entry = Slot.at(slot.entries, i);
        if (entry != Slot.at(slot.written, i)) {
          write.accept(StateFormat.entryKey(slot.name.get(), i), StateFormat.entryValue(entry));
        }
      }
      slot.written = slot.entries;
      if (slot.entries.length == 0) {
        slots.remove(slot.name);
      }
    }
    changed.clear();
    changedBytes = 0;
  }

  /** Folds in a record of the topic. After compaction a header can come later than the rest. */
  public void restore(StateFormat.Entry entry) {
    Slot slot = slots.computeIfAbsent(entry.name(), Slot::new);
    if (entry.index() >= slot.entries.length) {
      slot.entries = Arrays.copyOf(slot.entries, entry.index() + 1);
    }
    slot.entries[entry.index()] = entry.value() == null ? null : entry.value().get();
    if (entry.value() == null && Arrays.stream(slot.entries).allMatch(Objects::isNull)) {
      slots.remove(slot.name);
    }
  }

  /** Never refuses: what was stored under a larger quota stays. */
  public void finishRestore() {
    for (Slot slot : slots.values()) {
      slot.written = slot.entries;
      slot.charge = charge(slot.name, slot.entries);
      used += slot.charge;
    }
  }

  /** Gives back this store's share of the cache. */
  public void release() {
    slots.values().forEach(cache::drop);
  }

  public int keys() {
    return slots.size();
  }

  public long usedBytes() {
    return used;
  }

  public double usedShare() {
    return (double) used / quota;
  }

  /** About how much memory the next flush will take. */
  public long changedBytes() {
    return changedBytes;
  }

  private long charge(Bytes name, byte[][] entries) {
    byte[] header = Slot.at(entries, 0);
    return header == null ? 0 : BYTES_PER_KEY + name.get().length + footprint.applyAsLong(header);
  }
}
