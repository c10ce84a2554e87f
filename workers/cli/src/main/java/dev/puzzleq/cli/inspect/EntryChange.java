package dev.puzzleq.cli.inspect;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Comparator;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One record about one of a grid's entries. A null value deletes the entry.
 *
 * @param sequence its place among the records that were read
 * @param checksum what the entry adds to its home's checksum
 */
record EntryChange(
    Bytes name,
    long sequence,
    int partition,
    long timestamp,
    int index,
    long version,
    long checksum,
    @Nullable Bytes value) {
  static final Comparator<EntryChange> BY_GRID =
      Comparator.comparing(EntryChange::name).thenComparingLong(EntryChange::sequence);

  private static final int OBJECT_BYTES = 128;

  /** A listing needs a tile's time, but not its bytes. */
  EntryChange withoutTile() {
    return index == 0
        ? this
        : new EntryChange(name, sequence, partition, timestamp, index, version, checksum, null);
  }

  int heapBytes() {
    return OBJECT_BYTES + name.get().length + (value == null ? 0 : value.get().length);
  }

  void write(DataOutputStream out) throws IOException {
    out.writeBoolean(value != null);
    write(out, name);
    out.writeLong(sequence);
    out.writeInt(partition);
    out.writeLong(timestamp);
    out.writeInt(index);
    out.writeLong(version);
    out.writeLong(checksum);
    if (value != null) {
      write(out, value);
    }
  }

  /** Null at the end of the stream. */
  static @Nullable EntryChange read(DataInputStream in) throws IOException {
    int hasValue = in.read();
    return hasValue < 0
        ? null
        : new EntryChange(
            readBytes(in),
            in.readLong(),
            in.readInt(),
            in.readLong(),
            in.readInt(),
            in.readLong(),
            in.readLong(),
            hasValue == 1 ? readBytes(in) : null);
  }

  private static void write(DataOutputStream out, Bytes bytes) throws IOException {
    out.writeInt(bytes.get().length);
    out.write(bytes.get());
  }

  private static Bytes readBytes(DataInputStream in) throws IOException {
    var bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return Bytes.wrap(bytes);
  }
}
