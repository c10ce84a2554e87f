package dev.puzzleq.handlers.wallgrid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Entries;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A grid as its key's entries: the size in the header, then the floor as a bitset cut into tiles,
 * so that a removal rewrites one tile. A tile with no floor is not stored. The entries' memo is the
 * number of rooms, so a grid needs no more memory in use than at rest.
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
    entries.memo(0);
    entries.publish(new GridEvent.Created(n));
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

  /** Counts them all only if the count is not in memory, as after a restore. */
  int rooms() {
    if (entries.memo().isEmpty()) {
      entries.memo(snapshot().rooms());
    }
    return entries.memo().orElseThrow();
  }

  /** The cells must have been checked. */
  void remove(List<Wallgrid.Cell> cells) {
    var outlines = new Outlines(n, this::isFloor);
    int rooms = entries.memo().orElse(Outlines.UNKNOWN);
    var dug = new ArrayList<Wallgrid.Cell>(cells.size());
    for (Wallgrid.Cell place : cells) {
      int cell = (place.y() - 1) * n + (place.x() - 1);
      if (!isFloor(cell)) {
        rooms = outlines.roomsWithout(cell, rooms);
        makeFloor(cell);
        dug.add(place);
      }
    }
    if (rooms != Outlines.UNKNOWN) {
      entries.memo(rooms);
    }
    if (!dug.isEmpty()) {
      entries.publish(new GridEvent.Removed(dug, rooms()));
    }
  }

  void delete() {
    entries.clear();
    entries.publish(new GridEvent.Deleted());
  }

  private boolean isFloor(int cell) {
    byte[] bits = entries.get(1 + cell / TILE_CELLS);
    return bits != null && (bits[cell % TILE_CELLS / 8] & (1 << (cell % 8))) != 0;
  }

  private void makeFloor(int cell) {
    int tile = cell / TILE_CELLS;
    byte[] bits = entries.get(1 + tile);
    if (bits == null) {
      bits = new byte[Math.min(TILE_BYTES, bitsetBytes(n) - tile * TILE_BYTES)];
      entries.put(1 + tile, bits);
    }
    int offset = cell % TILE_CELLS / 8;
    entries.set(1 + tile, offset, (byte) (bits[offset] | (1 << (cell % 8))));
  }

  GridSnapshot snapshot() {
    return new GridSnapshot(n, floor(n, entries::get));
  }

  /** Joins the tiles, which are given by their entry's index, into one bitset. */
  static BitSet floor(int n, IntFunction<byte @Nullable []> entries) {
    ByteBuffer bits = ByteBuffer.allocate(bitsetBytes(n));
    for (int tile = 0; tile < tiles(n); tile++) {
      byte[] stored = entries.apply(1 + tile);
      if (stored != null) {
        bits.put(tile * TILE_BYTES, stored);
      }
    }
    return BitSet.valueOf(bits);
  }

  private static int bitsetBytes(int n) {
    return (n * n + 7) / 8;
  }

  private static int tiles(int n) {
    return (bitsetBytes(n) + TILE_BYTES - 1) / TILE_BYTES;
  }
}
