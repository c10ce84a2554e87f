package dev.puzzleq.handlers.wallgrid;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Versions;
import dev.puzzleq.contracts.Wallgrid;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A whole grid at one moment, as its stored entries show it. */
public final class GridSnapshot {
  /** A cell takes at most 10 bytes of JSON, so a request stays far below the limit. */
  private static final int CELLS_PER_REQUEST = 20_000;

  private final int n;
  private final BitSet floor;

  /** The tiles are keyed by their entry's index, which starts at 1. */
  public GridSnapshot(byte[] header, Map<Integer, byte[]> tiles) {
    this(StoredGrid.size(header), StoredGrid.floor(StoredGrid.size(header), tiles::get));
  }

  GridSnapshot(int n, BitSet floor) {
    this.n = n;
    this.floor = floor;
  }

  public int n() {
    return n;
  }

  public int floorCells() {
    return floor.cardinality();
  }

  public int rooms() {
    return Runs.countRooms(n, floor);
  }

  /** As {@code show} gives them. */
  public List<String> rows() {
    return IntStream.range(0, n).mapToObj(this::row).toList();
  }

  /** The requests that build this grid, whatever its key holds before them. */
  public List<Message> requests() {
    var requests = new ArrayList<Message>();
    requests.add(
        out -> {
          new Wallgrid.Create(n, true).write(out);
          out.put(Versions.IMPORTED, true);
        });
    for (Iterator<Wallgrid.Cell> rest = cells().iterator(); rest.hasNext(); ) {
      var some = new ArrayList<Wallgrid.Cell>();
      while (rest.hasNext() && some.size() < CELLS_PER_REQUEST) {
        some.add(rest.next());
      }
      requests.add(new Wallgrid.RemoveAll(some));
    }
    return requests;
  }

  private Stream<Wallgrid.Cell> cells() {
    return floor.stream().mapToObj(cell -> new Wallgrid.Cell(cell % n + 1, cell / n + 1));
  }

  private String row(int y) {
    var row = new StringBuilder(n);
    for (int x = 0; x < n; x++) {
      row.append(floor.get(y * n + x) ? '.' : '#');
    }
    return row.toString();
  }
}
