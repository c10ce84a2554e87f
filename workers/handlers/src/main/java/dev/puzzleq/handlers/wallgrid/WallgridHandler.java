package dev.puzzleq.handlers.wallgrid;

import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.handlers.solving.Solving;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.state.Entries;
import dev.puzzleq.solvers.wallgrid.Rooms;
import dev.puzzleq.solvers.wallgrid.WallgridText;
import java.util.List;
import java.util.function.Supplier;

public final class WallgridHandler implements Handler.Stateful {
  @Override
  public String puzzle() {
    return Wallgrid.PUZZLE;
  }

  @Override
  public String noun() {
    return "grids";
  }

  @Override
  public long footprint(byte[] header) {
    return StoredGrid.footprint(StoredGrid.size(header));
  }

  @Override
  public Message handle(Value request, Supplier<Entries> entries) {
    return Solving.hasText(request)
        ? Solving.text(request, WallgridText::solve, "op")
        : Solving.run(() -> run(Wallgrid.read(request), entries));
  }

  private static Message run(Wallgrid<?> command, Supplier<Entries> entries) {
    if (command instanceof Wallgrid.Create create) {
      Rooms.checkSize(create.n());
      StoredGrid.create(entries.get(), create.n(), create.replace());
      return new Wallgrid.Created(create.n(), 0);
    }
    StoredGrid grid = StoredGrid.open(entries.get());
    if (command instanceof Wallgrid.Remove || command instanceof Wallgrid.RemoveAll) {
      entries.get().countAsChange();
    }
    if (command instanceof Wallgrid.Remove remove) {
      Rooms.checkCell(grid.n, remove.x(), remove.y());
      grid.remove(List.of(new Wallgrid.Cell(remove.x(), remove.y())));
    } else if (command instanceof Wallgrid.RemoveAll all) {
      for (int i = 0; i < all.cells().size(); i++) {
        Rooms.checkCell(grid.n, all.cells().get(i).x(), all.cells().get(i).y(), i);
      }
      grid.remove(all.cells());
    } else if (command instanceof Wallgrid.Show) {
      return new Wallgrid.Shown(grid.n, grid.rooms(), grid.snapshot().rows());
    } else if (command instanceof Wallgrid.Delete) {
      entries.get().clear();
      return new Wallgrid.Deleted(true);
    }
    return new Wallgrid.RoomCount(grid.rooms());
  }
}
