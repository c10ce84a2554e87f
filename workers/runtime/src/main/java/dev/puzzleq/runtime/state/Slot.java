package dev.puzzleq.runtime.state;

import java.util.function.BiConsumer;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One key's state in memory. Nothing changes the committed entries, so a batch can go back to them.
 */
final class Slot {
  static final byte[][] NONE = new byte[0][];

  final Bytes name;
  byte[][] entries = NONE;

  /** The entries as of the last commit. The next transaction writes those that differ. */
  byte[][] committed = NONE;

  /** Rises with each job that changes the entries. It means nothing while there are none. */
  long version;

  long committedVersion;

  /** A job has changed the entries since the last commit, even if a later one changed them back. */
  boolean inBatch;

  /** What this key counts against the quota. */
  long charge;

  /** See {@link Entries#memo()}. */
  @Nullable Object memo;

  Slot(Bytes name) {
    this.name = name;
  }

  /**
   * Hands over the record key and value of each entry that is not as it was before. Returns by how
   * much they change the checksum.
   */
  long writeWhatDiffersFrom(byte[][] before, BiConsumer<byte[], byte @Nullable []> write) {
    long change = 0;
    for (int i = 0; i < Math.max(entries.length, before.length); i++) {
      byte[] entry = at(entries, i);
      if (entry != at(before, i)) {
        write.accept(StateFormat.entryKey(name.get(), i), StateFormat.entryValue(version, entry));
        change +=
            StateFormat.checksum(name.get(), i, entry)
                - StateFormat.checksum(name.get(), i, at(before, i));
      }
    }
    return change;
  }

  static byte @Nullable [] at(byte[][] entries, int index) {
    return index < entries.length ? entries[index] : null;
  }
}
