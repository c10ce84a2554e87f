package dev.puzzleq.handlers.wallgrid;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.state.Entries;
import dev.puzzleq.solvers.wallgrid.Rooms;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * A grid as its key's entries: the size in the header, then the floor as a bitset cut into tiles,
 * so that a removal rewrites one tile. A tile with no floor is not stored.
 */
public final class StoredGrid {
  private static final int TILE_BYTES = 512;
  private static final int TILE_CELLS = TILE_BYTES * 8;
  private static final int HEAP_BYTES_PER_TILE = 24;

  final int n;
  private final Entries entries;

  private StoredGrid(Entries entries, int n) {
    this.entries = entries;
    this.n = n;
  }

  static void create(Entries entries, int n, boolean replace) {
    if (entries.get(0) != null && !replace) {
      throw new Rejection(
          ErrorCode.ALREADY_EXISTS,
          "this grid exists already; add \"replace\":true to start it over");
    }
    entries.clear();
    entries.put(0, ByteBuffer.allocate(4).putInt(n).array());
  }

  static StoredGrid open(Entries entries) {
    byte[] header = entries.get(0);
    if (header == null) {
      throw notFound(entries.key());
    }
    return new StoredGrid(entries, size(header));
  }

  private static Rejection notFound(byte[] key) {
    String name = new String(key, UTF_8);
    String advice =
        name.length() > 1 && name.startsWith("\"") && name.endsWith("\"")
            ? "the key itself has quotes, as a JSON serializer writes them; send it with a string serializer, or create the grid first"
            : "create it first";
    return new Rejection(
        ErrorCode.NOT_FOUND,
        "there is no grid with the key " + Printable.quote(name) + "; " + advice);
  }

  public static int size(byte[] header) {
    return ByteBuffer.wrap(header).getInt();
  }

  static long footprint(int n) {
    return bitsetBytes(n) + (long) HEAP_BYTES_PER_TILE * tiles(n);
  }

  Rooms rooms() {
    return entries.derived(Rooms.class, Rooms.bytes(n), this::derive);
  }

  void remove(int x, int y) {
    if (rooms().remove(x, y)) {
      int cell = (y - 1) * n + (x - 1);
      int tile = cell / TILE_CELLS;
      byte[] old = entries.get(1 + tile);
      byte[] bits =
          old != null
              ? old.clone()
              : new byte[Math.min(TILE_BYTES, bitsetBytes(n) - tile * TILE_BYTES)];
      bits[cell % TILE_CELLS / 8] |= (byte) (1 << (cell % 8));
      entries.put(1 + tile, bits);
    }
  }

  private Rooms derive() {
    var rooms = new Rooms(n);
    for (int tile = 0; tile < tiles(n); tile++) {
      BitSet floor = BitSet.valueOf(requireNonNullElse(entries.get(1 + tile), new byte[0]));
      for (int bit = floor.nextSetBit(0); bit >= 0; bit = floor.nextSetBit(bit + 1)) {
        int cell = tile * TILE_CELLS + bit;
        rooms.remove(cell % n + 1, cell / n + 1);
      }
    }
    return rooms;
  }

  private static int bitsetBytes(int n) {
    return (n * n + 7) / 8;
  }

  private static int tiles(int n) {
    return (bitsetBytes(n) + TILE_BYTES - 1) / TILE_BYTES;
  }
}
