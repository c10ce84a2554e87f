package dev.puzzleq.handlers.wallgrid;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.runtime.job.Entries;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A whole grid at one moment. It writes itself as the state in an export. */
public final class GridSnapshot implements Message {
  private final int n;
  private final BitSet floor;

  /** Cell (x, y) is bit number (y - 1) * n + (x - 1). */
  public GridSnapshot(int n, BitSet floor) {
    this.n = n;
    this.floor = floor;
  }

  public static GridSnapshot of(Entries entries) {
    return StoredGrid.open(entries).snapshot();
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

  @Override
  public void write(JsonOut out) {
    StoredGrid.write(n, floor, out);
  }

  private String row(int y) {
    var row = new StringBuilder(n);
    for (int x = 0; x < n; x++) {
      row.append(floor.get(y * n + x) ? '.' : '#');
    }
    return row.toString();
  }
}
