package dev.puzzleq.handlers.wallgrid;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.solvers.wallgrid.WallGrid;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A grid as its key's entries: the size in the header, then the floor as a bitset cut into tiles,
 * so that a removal rewrites one tile. A tile with no floor is not stored. The entries' memo is the
 * number of rooms, so a grid needs no more memory in use than at rest.
 */
final class StoredGrid {
  private static final int TILE_BYTES = 512;
  private static final int TILE_CELLS = TILE_BYTES * 8;
  private static final int HEAP_BYTES_PER_TILE = 24;

  final int n;
  private final Entries entries;

  private StoredGrid(Entries entries, int n) {
    this.entries = entries;
    this.n = n;
  }

  static void create(Entries entries, int n, boolean replace, @Nullable String by) {
    if (entries.get(0) != null && !replace) {
      throw new Rejection(
          ErrorCode.ALREADY_EXISTS,
          "this grid exists already; add \"replace\":true to start it over");
    }
    entries.clear();
    entries.put(0, ByteBuffer.allocate(4).putInt(n).array());
    entries.memo(0);
    entries.publish(new GridEvent.Created(n, by));
  }

  /** Reads what {@link #write} wrote, and checks that removes could have made it. */
  static Wallgrid.Created restore(Value state, Entries entries) {
    int n = state.get("n").asInt();
    WallGrid.checkSize(n);
    entries.put(0, ByteBuffer.allocate(4).putInt(n).array());
    Value tiles = state.get("tiles");
    for (String name : tiles.names()) {
      int tile = name.matches("0|[1-9]\\d{0,3}") ? Integer.parseInt(name) : Integer.MAX_VALUE;
      if (tile >= tiles(n)) {
        throw tiles.get(name).invalid("is no tile of this grid, whose last is " + (tiles(n) - 1));
      }
      entries.put(1 + tile, readTile(tiles.get(name), n, tile));
    }
    return new Wallgrid.Created(n, new StoredGrid(entries, n).rooms());
  }

  private static byte[] readTile(Value base64, int n, int tile) {
    BitSet bits;
    try {
      bits = BitSet.valueOf(Base64.getDecoder().decode(base64.asString()));
    } catch (IllegalArgumentException e) {
      throw base64.expected("base64");
    }
    IntPredicate inside = i -> i >= n && i < n * (n - 1) && i % n > 0 && i % n < n - 1;
    if (bits.length() > TILE_CELLS
        || !bits.stream().map(bit -> tile * TILE_CELLS + bit).allMatch(inside)) {
      throw base64.invalid("has floor on the border, or outside the tile or the grid");
    }
    return Arrays.copyOf(bits.toByteArray(), tileBytes(n, tile));
  }

  /** Writes the size, and the bits of each tile that has floor, by the tile's number. */
  static void write(int n, BitSet floor, JsonOut out) {
    Message tiles =
        each -> {
          for (int tile = 0; tile < tiles(n); tile++) {
            byte[] bits = floor.get(tile * TILE_CELLS, (tile + 1) * TILE_CELLS).toByteArray();
            if (bits.length > 0) {
              each.put(Integer.toString(tile), Base64.getEncoder().encodeToString(bits));
            }
          }
        };
    out.put("n", n).put("tiles", tiles);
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

  static int size(byte[] header) {
    return ByteBuffer.wrap(header).getInt();
  }

  static long footprint(int n) {
    return bitsetBytes(n) + (long) HEAP_BYTES_PER_TILE * tiles(n);
  }

  /** Counts them all only if the count is not in memory, as after a restore. */
  int rooms() {
    if (entries.memo() instanceof Integer known) {
      return known;
    }
    int counted = snapshot().rooms();
    entries.memo(counted);
    return counted;
  }

  /** The cells must have been checked. */
  void remove(List<Wallgrid.Cell> cells, @Nullable String by) {
    var outlines = new Outlines(n, this::isFloor);
    int rooms = entries.memo() instanceof Integer known ? known : Outlines.UNKNOWN;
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
      entries.publish(new GridEvent.Removed(dug, rooms(), by));
    }
  }

  void delete(@Nullable String by) {
    entries.clear();
    entries.publish(new GridEvent.Deleted(by));
  }

  private boolean isFloor(int cell) {
    byte[] bits = entries.get(1 + cell / TILE_CELLS);
    return bits != null && (bits[cell % TILE_CELLS / 8] & (1 << (cell % 8))) != 0;
  }

  private void makeFloor(int cell) {
    int tile = cell / TILE_CELLS;
    byte[] bits = entries.get(1 + tile);
    if (bits == null) {
      bits = new byte[tileBytes(n, tile)];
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

  private static int tileBytes(int n, int tile) {
    return Math.min(TILE_BYTES, bitsetBytes(n) - tile * TILE_BYTES);
  }

  private static int bitsetBytes(int n) {
    return (n * n + 7) / 8;
  }

  private static int tiles(int n) {
    return (bitsetBytes(n) + TILE_BYTES - 1) / TILE_BYTES;
  }
}
