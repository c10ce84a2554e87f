package dev.puzzleq.handlers.wallgrid;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.runtime.job.Event;
import java.util.List;

/** What happens to a grid, as docs/events.md gives it. */
sealed interface GridEvent extends Event {
  /** Room for the fields of any event but its cells. */
  int FIELD_BYTES = 30;

  @Override
  default int mostBytes() {
    return FIELD_BYTES;
  }

  record Created(int n) implements GridEvent {
    @Override
    public String op() {
      return "create";
    }

    @Override
    public void write(JsonOut out) {
      out.put("n", n).put("rooms", 0);
    }
  }

  record Deleted() implements GridEvent {
    @Override
    public String op() {
      return "delete";
    }

    @Override
    public void write(JsonOut out) {}
  }

  /** The cells that turned to floor, and the rooms after the last. */
  final class Removed implements GridEvent {
    private static final int CELL_BYTES = "[999,999],".length();

    private final List<Wallgrid.Cell> cells;
    private int rooms;

    /** It takes the list over. */
    Removed(List<Wallgrid.Cell> cells, int rooms) {
      this.cells = cells;
      this.rooms = rooms;
    }

    @Override
    public String op() {
      return "remove";
    }

    @Override
    public int mostBytes() {
      return FIELD_BYTES + CELL_BYTES * cells.size();
    }

    @Override
    public boolean absorb(Event next) {
      if (!(next instanceof Removed later)) {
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
    }
  }
}
