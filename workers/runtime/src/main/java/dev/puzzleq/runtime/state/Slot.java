package dev.puzzleq.runtime.state;

import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** One key's state in memory. An array of entries is replaced, never changed, once it is shared. */
final class Slot {
  static final byte[][] NONE = new byte[0][];

  final Bytes name;
  byte[][] entries = NONE;

  /** What the topic holds. The next transaction writes the entries that differ from these. */
  byte[][] written = NONE;

  long charge;
  @Nullable Object derived;
  long derivedBytes;

  Slot(Bytes name) {
    this.name = name;
  }

  static byte @Nullable [] at(byte[][] entries, int index) {
    return index < entries.length ? entries[index] : null;
  }
}
