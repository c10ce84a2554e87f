package dev.puzzleq.contest.puzzles;

import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.picture.GridPicture;
import dev.puzzleq.contest.solve.Pipeline;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.solvers.wallgrid.WallgridText;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/** A grid on the workers that is created for one text, and deleted after it. */
final class RemoteGrid implements WallgridText.Commands {
  /** A cell takes at most 10 bytes of a request. */
  private static final int CELLS_PER_JOB = 20_000;

  private final String name = "solve-" + UUID.randomUUID();
  private final List<Wallgrid.Cell> unsent = new ArrayList<>();
  private final Pipeline workers;
  private final Answers out;

  RemoteGrid(Pipeline workers, Answers out) {
    this.workers = workers;
    this.out = out;
  }

  @Override
  public void create(int n) {
    workers.send(name, new Wallgrid.Create(n, false), 1, created -> {});
    workers.cleanUpWith(name, new Wallgrid.Delete());
  }

  @Override
  public void remove(int x, int y) {
    if (unsent.size() == CELLS_PER_JOB) {
      flush(count -> {});
    }
    unsent.add(new Wallgrid.Cell(x, y));
  }

  @Override
  public void count() {
    flush(count -> out.line(Integer.toString(count.rooms())));
  }

  void finish() {
    if (out.wantsPictures()) {
      flush(count -> {});
      workers.send(
          name, new Wallgrid.Show(), 1, grid -> out.picture(() -> GridPicture.of(grid.rows())));
    }
    workers.finish();
  }

  /** A removal answers with the number of rooms, so the count after it needs no job of its own. */
  private void flush(Consumer<Wallgrid.RoomCount> then) {
    Wallgrid.Counting job =
        unsent.isEmpty() ? new Wallgrid.Count() : new Wallgrid.RemoveAll(List.copyOf(unsent));
    workers.send(name, job, unsent.size(), then);
    unsent.clear();
  }
}
