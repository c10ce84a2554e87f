package dev.puzzleq.handlers.wallgrid;

import dev.puzzleq.handlers.text.Answers;
import dev.puzzleq.handlers.text.Contest;
import dev.puzzleq.handlers.text.Scene;
import dev.puzzleq.handlers.text.Workers;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.wallgrid.WallGrid;
import dev.puzzleq.solvers.wallgrid.WallgridText;

/** A wallgrid text. For the workers, its commands go to a {@link RemoteGrid}. */
public final class WallgridContest implements Contest {
  @Override
  public boolean hasPictures() {
    return true;
  }

  @Override
  public void solve(Text in, Answers out) {
    var grid = new LocalGrid(out);
    WallgridText.read(in, grid);
    out.picture(() -> new Scene.Grid(grid.rooms.rows()));
  }

  @Override
  public void solveRemotely(Text in, Answers out, Workers workers) {
    var grid = new RemoteGrid(workers, out);
    WallgridText.read(in, grid);
    grid.finish();
  }

  private static final class LocalGrid implements WallgridText.Commands {
    private final Answers out;
    private WallGrid rooms = new WallGrid(1);

    LocalGrid(Answers out) {
      this.out = out;
    }

    @Override
    public void create(int n) {
      rooms = new WallGrid(n);
    }

    @Override
    public void remove(int x, int y) {
      rooms.remove(x, y);
    }

    @Override
    public void count() {
      out.line(Integer.toString(rooms.count()));
    }
  }
}
