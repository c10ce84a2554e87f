package dev.puzzleq.runtime.state;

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

/**
 * The state of all keys whose home is one partition. It holds each key both as jobs have left it
 * and as last committed, so that a failed batch is undone in memory.
 */
public final class Store {
  /** What a key costs besides its name and entries: the map's node, the slot, array headers. */
  private static final int BYTES_PER_KEY = 216;

  private static final int BYTES_PER_ARRAY = 16;
  private static final int BYTES_PER_REFERENCE = 4;
  private static final int BYTES_PER_CHANGE = 150;

  private final Map<Bytes, Slot> slots = new HashMap<>();
  private final List<Slot> changed = new ArrayList<>();
  private final ToLongFunction<byte[]> footprint;
  private final long quota;
  private long used;
  private long changedBytes;
  private long heldBytes;

  /** New keys start above this. A deletion or a restore raises it, so dead names need no memory. */
  private long versionFloor;

  private long committedFloor;

  /** Of the committed entries. */
  private long checksum;

  /** Of the entries as {@link #writeChanges} last found them. */
  private long writtenChecksum;

  /** The footprint tells, from a key's header, how much room to reserve for its entries. */
  public Store(ToLongFunction<byte[]> footprint, long quota) {
    this.footprint = footprint;
    this.quota = quota;
  }

  public Staged stage(byte[] key) {
    Bytes name = Bytes.wrap(key);
    Slot slot = slots.get(name);
    return new Staged(this, slot == null ? new Slot(name) : slot);
  }

  /** Returns false, and changes nothing, if the quota less the lent bytes has no room. */
  boolean change(Slot slot, byte[][] entries, long lentBytes) {
    long charge = charge(slot.name, entries);
    if (charge > slot.charge && used + charge - slot.charge > quota - lentBytes) {
      return false;
    }
    for (int i = 0; i < Math.max(entries.length, slot.entries.length); i++) {
      byte[] before = Slot.at(slot.entries, i);
      byte[] after = Slot.at(entries, i);
      if (after != before && before == Slot.at(slot.committed, i)) {
        changedBytes +=
            BYTES_PER_CHANGE + slot.name.get().length + (after == null ? 0 : after.length);
      }
    }
    if (!slot.inBatch) {
      slot.inBatch = true;
      changed.add(slot);
      slots.put(slot.name, slot);
    }
    slot.entries = entries;
    recharge(slot, charge);
    return true;
  }

  /**
   * Hands over the record key and value of each entry that differs from the last commit. Returns
   * the checksum of all entries.
   */
  public long writeChanges(BiConsumer<byte[], byte @Nullable []> write) {
    writtenChecksum = checksum;
    for (Slot slot : changed) {
      writtenChecksum += slot.writeWhatDiffersFrom(slot.committed, write);
    }
    return writtenChecksum;
  }

  /** The changes that were written have been committed. */
  public void commit() {
    checksum = writtenChecksum;
    committedFloor = versionFloor;
    for (Slot slot : changed) {
      heldBytes += heapBytes(slot.name, slot.entries) - heapBytes(slot.name, slot.committed);
      slot.committed = slot.entries;
      slot.committedVersion = slot.version;
    }
    endBatch();
  }

  /** Goes back to the last commit. */
  public void rollBack() {
    versionFloor = committedFloor;
    for (Slot slot : changed) {
      slot.version = slot.committedVersion;
      slot.entries = slot.committed;
      recharge(slot, charge(slot.name, slot.entries));
      slot.memo = null;
    }
    endBatch();
  }

  private void endBatch() {
    for (Slot slot : changed) {
      slot.inBatch = false;
      if (slot.entries.length == 0) {
        slots.remove(slot.name);
      }
    }
    changed.clear();
    changedBytes = 0;
  }

  /**
   * Folds in a record of the topic. After compaction a header can come later than the rest. Each
   * change that leaves a key some entries writes one, so the key's version is its entries' highest.
   */
  public void restore(StateFormat.Entry entry) {
    Slot slot = slots.computeIfAbsent(entry.name(), Slot::new);
    slot.memo = null;
    slot.version = Math.max(slot.version, entry.version());
    slot.committedVersion = slot.version;
    heldBytes -= heapBytes(slot.name, slot.entries);
    if (entry.index() >= slot.entries.length) {
      slot.entries = Arrays.copyOf(slot.entries, entry.index() + 1);
      slot.committed = slot.entries;
    }
    byte[] value = entry.value() == null ? null : entry.value().get();
    checksum +=
        StateFormat.checksum(slot.name.get(), entry.index(), value)
            - StateFormat.checksum(slot.name.get(), entry.index(), slot.entries[entry.index()]);
    slot.entries[entry.index()] = value;
    heldBytes += heapBytes(slot.name, slot.entries);
    if (value == null && Arrays.stream(slot.entries).allMatch(Objects::isNull)) {
      forget(slot.name);
    }
  }

  /** Drops a restored key, as if the topic had a tombstone for each of its entries. */
  public void forget(Bytes name) {
    Slot slot = slots.remove(name);
    if (slot != null) {
      heldBytes -= heapBytes(name, slot.entries);
      recharge(slot, 0);
      for (int i = 0; i < slot.entries.length; i++) {
        checksum -= StateFormat.checksum(name.get(), i, slot.entries[i]);
      }
    }
  }

  /** The heap that the committed entries take. It can be far below the charge, which reserves. */
  public long heldBytes() {
    return heldBytes;
  }

  /** The keys that it has now. */
  List<Slot> slots() {
    return List.copyOf(slots.values());
  }

  /** Charges the restored keys. It never refuses: what was stored under a larger quota stays. */
  public void finishRestore(long floor) {
    versionFloor = floor;
    committedFloor = floor;
    slots.values().forEach(slot -> recharge(slot, charge(slot.name, slot.entries)));
  }

  long versionFloor() {
    return versionFloor;
  }

  void raiseVersionFloor(long version) {
    versionFloor = Math.max(versionFloor, version);
  }

  public long checksum() {
    return checksum;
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

  /** About how much memory {@link #writeChanges} will take. */
  public long changedBytes() {
    return changedBytes;
  }

  private void recharge(Slot slot, long charge) {
    used += charge - slot.charge;
    slot.charge = charge;
  }

  /** What the header reserves, or what the entries really take if that is more. */
  private long charge(Bytes name, byte[][] entries) {
    byte[] header = Slot.at(entries, 0);
    long reserved =
        header == null ? 0 : BYTES_PER_KEY + name.get().length + footprint.applyAsLong(header);
    return Math.max(reserved, heapBytes(name, entries));
  }

  private static long heapBytes(Bytes name, byte[][] entries) {
    if (entries.length == 0) {
      return 0;
    }
    long taken = entries[0] == null ? 0 : entries[0].length;
    for (int i = 1; i < entries.length; i++) {
      byte[] entry = entries[i];
      taken += BYTES_PER_REFERENCE + (entry == null ? 0 : BYTES_PER_ARRAY + entry.length);
    }
    return BYTES_PER_KEY + name.get().length + taken;
  }
}
