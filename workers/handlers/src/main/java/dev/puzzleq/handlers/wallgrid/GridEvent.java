package dev.puzzleq.handlers.wallgrid;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.runtime.job.Event;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What happens to a grid, as docs/events.md gives it. */
sealed interface GridEvent extends Event {
  /** Room for the fields of any event but its cells and {@code by}. */
  int FIELD_BYTES = 30;

  @Nullable String by();

  @Override
  default int mostBytes() {
    return FIELD_BYTES + bytesOf(by());
  }

  /** Each char takes at most six bytes, as an escape. */
  private static int bytesOf(@Nullable String by) {
    return by == null ? 0 : ",\"by\":\"\"".length() + 6 * by.length();
  }

  default void writeBy(JsonOut out) {
    String by = by();
    if (by != null) {
      out.put("by", by);
    }
  }

  record Created(int n, @Nullable String by) implements GridEvent {
    @Override
    public String op() {
      return "create";
    }

    @Override
    public void write(JsonOut out) {
      writeBy(out.put("n", n).put("rooms", 0));
    }
  }

  record Deleted(@Nullable String by) implements GridEvent {
    @Override
    public String op() {
      return "delete";
    }

    @Override
    public void write(JsonOut out) {
      writeBy(out);
    }
  }

  /** The cells that turned to floor, and the rooms after the last. */
  final class Removed implements GridEvent {
    private static final int CELL_BYTES = "[999,999],".length();

    private final List<Wallgrid.Cell> cells;
    private final @Nullable String by;
    private int rooms;

    /** It takes the list over. */
    Removed(List<Wallgrid.Cell> cells, int rooms, @Nullable String by) {
      this.cells = cells;
      this.rooms = rooms;
      this.by = by;
    }

    @Override
    public @Nullable String by() {
      return by;
    }

    @Override
    public String op() {
      return "remove";
    }

    @Override
    public int mostBytes() {
      return GridEvent.super.mostBytes() + CELL_BYTES * cells.size();
    }

    @Override
    public boolean absorb(Event next) {
      if (!(next instanceof Removed later) || !Objects.equals(by, later.by)) {
        return false;
      }
      cells.addAll(later.cells);
      rooms = later.rooms;
      return true;
    }

    @Override
    public void write(JsonOut out) {
      out.putList("cells", cells, (list, cell) -> list.addPair(cell.x(), cell.y()))
          .put("rooms", rooms);
      writeBy(out);
    }
  }
}
