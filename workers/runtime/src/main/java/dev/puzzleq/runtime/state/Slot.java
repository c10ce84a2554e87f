package dev.puzzleq.runtime.state;

import java.util.OptionalInt;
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
  OptionalInt memo = OptionalInt.empty();

  Slot(Bytes name) {
    this.name = name;
  }

  static byte @Nullable [] at(byte[][] entries, int index) {
    return index < entries.length ? entries[index] : null;
  }
}
