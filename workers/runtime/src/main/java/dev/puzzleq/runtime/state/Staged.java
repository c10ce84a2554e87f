package dev.puzzleq.runtime.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.job.Event;
import java.util.Arrays;
import java.util.Objects;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** One job's view of its key's entries. It ends in {@link #keep} or in {@link #discard}. */
public final class Staged implements Entries {
  /** A byte that this job has changed in one of the store's own arrays, and those before it. */
  @SuppressWarnings("ArrayRecordComponent") // undos are never compared
  private record Undo(byte[] entry, int offset, byte was, @Nullable Undo earlier) {}

  /** What the job means to do. Until its handler has opened the entries, it only reads. */
  Access access = Access.READ;

  private boolean opened;

  private final Store store;
  private final Slot slot;
  private byte[][] entries;
  private @Nullable Object memo;
  private int largestPut;
  private long leastVersion;
  private @Nullable Event event;

  private @Nullable Undo undo;

  Staged(Store store, Slot slot) {
    this.store = store;
    this.slot = slot;
    this.entries = slot.entries;
    this.memo = slot.memo;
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
    memo = null;
    largestPut = Math.max(largestPut, value.length);
  }

  /**
   * An entry is copied once in a batch, so that a failed batch can go back to the committed one.
   */
  @Override
  public void set(int index, int offset, byte value) {
    byte[] entry = index == 0 ? null : get(index);
    if (entry == null) {
      throw new IllegalArgumentException("entry " + index + " is absent, or is the header");
    }
    if (entry == Slot.at(slot.committed, index)) {
      entry = entry.clone();
      put(index, entry);
    } else if (entry == Slot.at(slot.entries, index)) {
      undo = new Undo(entry, offset, entry[offset], undo);
    }
    entry[offset] = value;
    memo = null;
  }

  @Override
  public void clear() {
    entries = Slot.NONE;
    memo = null;
  }

  @Override
  public void publish(Event happened) {
    event = happened;
  }

  @Override
  public @Nullable Object memo() {
    return memo;
  }

  @Override
  public void memo(Object value) {
    memo = value;
    if (!isChanged()) {
      slot.memo = memo; // true of the store's entries, whatever becomes of this job
    }
  }

  /** The key, with its hash worked out already. */
  Bytes name() {
    return slot.name;
  }

  boolean isChanged() {
    return entries != slot.entries || undo != null;
  }

  /** The key's version as the job found it, or 0 if it had no entries. */
  public long versionBefore() {
    return slot.entries.length == 0 ? 0 : slot.version;
  }

  /** Rejects the job unless the key has the wanted version, which is 0 for any. */
  void open(Access access, long wanted) {
    opened = true;
    boolean holds = wanted == 0 || wanted == versionBefore();
    // Versions only rise, so each copy that wants an old one fails by itself, and needs no receipt.
    this.access = holds || wanted >= nextVersion() ? access : Access.READ;
    if (!holds) {
      checkExists();
      throw Rejection.versionConflict(wanted, versionBefore());
    }
  }

  void checkExists() {
    if (versionBefore() == 0) {
      throw new Rejection(
          ErrorCode.NOT_FOUND,
          "nothing is stored under the key %s, so it has no version; nothing was changed"
              .formatted(Printable.quote(new String(key(), UTF_8))));
    }
  }

  /** The key's version once the job is kept; 0 if the job has not opened the entries. */
  long version() {
    if (!opened) {
      return 0;
    }
    return isChanged() ? Math.max(leastVersion, nextVersion()) : versionBefore();
  }

  /** The lowest version that a change can give the key. */
  long nextVersion() {
    return 1 + (versionBefore() > 0 ? slot.version : store.versionFloor());
  }

  /** Has a change skip to this version or beyond, and new keys start above it. */
  void skipToVersion(long least) {
    leastVersion = Math.max(least, nextVersion() + 1);
  }

  /**
   * The version that the job's event leads from, or 0 if it does not depend on what was there. A
   * skipped version is one that no follower has, so each of them starts again.
   */
  long previousVersion() {
    if (leastVersion > 0) {
      return version() - 1;
    }
    return access == Access.REPLACE ? 0 : versionBefore();
  }

  /** Null unless the job has changed something and said what. */
  @Nullable Event event() {
    return isChanged() ? event : null;
  }

  /** Whether the job has deleted all entries of a key that had some. */
  boolean deletes() {
    return entries.length == 0 && slot.entries.length > 0;
  }

  /**
   * Hands the writes to the store. Returns false if its quota, less the lent bytes, has no room,
   * and throws a rejection if an entry would not fit a record. Either way {@link #discard} must
   * follow.
   */
  public boolean keep(int maxRecordBytes, long lentBytes) {
    long version = Math.max(leastVersion, nextVersion());
    boolean changed = isChanged();
    if (entries != slot.entries) {
      StateFormat.checkFits(slot.name.get().length + largestPut, maxRecordBytes, "state");
      if (!store.change(slot, entries, lentBytes)) {
        return false;
      }
    }
    slot.memo = memo;
    if (changed) {
      slot.version = version;
      store.raiseVersionFloor(entries.length == 0 ? version : leastVersion);
    }
    return true;
  }

  /** Leaves the store, and these entries, as the job found them. */
  public void discard() {
    entries = slot.entries;
    memo = slot.memo;
    for (; undo != null; undo = undo.earlier()) {
      undo.entry()[undo.offset()] = undo.was();
    }
  }
}
