package dev.puzzleq.contest.puzzles;

import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.picture.GridPicture;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contest.solve.Pipeline;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.wallgrid.WallGrid;
import dev.puzzleq.solvers.wallgrid.WallgridText;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A wallgrid text. For the workers, its commands go to a {@link RemoteGrid}. */
public final class WallgridContest implements Contest {
  @Override
  public String name() {
    return Wallgrid.PUZZLE;
  }

  @Override
  public List<Case> tests(Random random) {
    return WallgridCases.all(random);
  }

  @Override
  public Optional<String> drivenClass() {
    return Optional.of("WallGrid");
  }

  @Override
  public boolean hasPictures() {
    return true;
  }

  @Override
  public void solve(Text in, Answers out) {
    var grid = new LocalGrid(out);
    WallgridText.read(in, grid);
    out.picture(() -> GridPicture.of(grid.rooms.rows()));
  }

  @Override
  public void solveRemotely(Text in, Answers out, Pipeline workers) {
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
