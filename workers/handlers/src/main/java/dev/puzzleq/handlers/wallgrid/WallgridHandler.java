package dev.puzzleq.handlers.wallgrid;

import dev.puzzleq.api.Puzzle;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.handlers.solving.Solving;
import dev.puzzleq.runtime.job.Entries;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.solvers.wallgrid.WallGrid;
import dev.puzzleq.solvers.wallgrid.WallgridText;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

public final class WallgridHandler implements Handler.Stateful, Puzzle {
  private static final Set<String> FIELDS = Set.of("op", "input", "check");

  @Override
  public String name() {
    return Wallgrid.PUZZLE;
  }

  @Override
  public Set<String> requestFields() {
    return FIELDS;
  }

  @Override
  public Message export(Entries entries) {
    return GridSnapshot.of(entries);
  }

  @Override
  public Message restore(Value state, Entries entries) {
    return Solving.run("state.", () -> StoredGrid.restore(state, entries));
  }

  @Override
  public long footprint(byte[] header) {
    return StoredGrid.footprint(StoredGrid.size(header));
  }

  @Override
  public Message handle(Value request, Function<Entries.Access, Entries> open) {
    return Solving.hasText(request)
        ? Solving.text(request, WallgridText::solve, "op")
        : Solving.run(() -> run(request, open));
  }

  private static Message run(Value request, Function<Entries.Access, Entries> open) {
    Wallgrid<?> command = Wallgrid.read(request);
    Entries.Access access = accessOf(command);
    String by = access == Entries.Access.READ ? null : Wallgrid.readBy(request);
    if (command instanceof Wallgrid.Create create) {
      WallGrid.checkSize(create.n());
      StoredGrid.create(open.apply(access), create.n(), create.replace(), by);
      return new Wallgrid.Created(create.n(), 0);
    }
    StoredGrid grid = StoredGrid.open(open.apply(access));
    if (command instanceof Wallgrid.Remove remove) {
      WallGrid.checkCell(grid.n, remove.x(), remove.y());
      grid.remove(List.of(new Wallgrid.Cell(remove.x(), remove.y())), by);
    } else if (command instanceof Wallgrid.RemoveAll all) {
      for (int i = 0; i < all.cells().size(); i++) {
        WallGrid.checkCell(grid.n, all.cells().get(i).x(), all.cells().get(i).y(), i);
      }
      grid.remove(all.cells(), by);
    } else if (command instanceof Wallgrid.Show) {
      return new Wallgrid.Shown(grid.n, grid.rooms(), grid.snapshot().rows());
    } else if (command instanceof Wallgrid.Delete) {
      grid.delete(by);
      return new Wallgrid.Deleted(true);
    }
    return new Wallgrid.RoomCount(grid.rooms());
  }

  private static Entries.Access accessOf(Wallgrid<?> command) {
    if (command instanceof Wallgrid.Count || command instanceof Wallgrid.Show) {
      return Entries.Access.READ;
    }
    return command instanceof Wallgrid.Counting ? Entries.Access.UPDATE : Entries.Access.REPLACE;
  }
}
