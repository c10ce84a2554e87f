import dev.puzzleq.client.Grid;
import dev.puzzleq.client.GridEvent;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Wallgrid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Two writers dig one grid, while a follower that starts late keeps a copy from its events.
 *
 * <pre>java -cp workers/cli/target/puzzleq.jar examples/FollowGrid.java [HOST:PORT]</pre>
 */
public class FollowGrid {
  private static final int N = 9;

  public static void main(String[] args) throws InterruptedException {
    String server =
        args.length > 0
            ? args[0]
            : System.getenv().getOrDefault("PUZZLEQ_BOOTSTRAP_SERVER", "localhost:9092");
    try (PuzzleClient client = PuzzleClient.connect(server)) {
      Grid grid = client.grid("mine");
      grid.replace(N).join();
      grid.remove(2, 2).join(); // the follower finds this in its snapshot

      var events = new LinkedBlockingQueue<GridEvent>();
      try (var unused = grid.follow(events::add)) {
        var across = CompletableFuture.supplyAsync(() -> dig(grid.by("across"), true));
        var down = CompletableFuture.supplyAsync(() -> dig(grid.by("down"), false));
        int dug = across.join() + down.join();
        var last = grid.send(new Wallgrid.Show()).join();

        List<String> copy = new ArrayList<>();
        GridEvent event;
        do {
          event = events.take();
          apply(event, copy);
        } while (event.version() < last.version());

        copy.forEach(System.out::println);
        System.out.println("cells dug: " + dug);
        System.out.println("the copy is right: " + copy.equals(last.value().rows()));
      }
    }
  }

  /** Digs through the middle. Both writers try the centre, and only one is told it changed it. */
  private static int dig(Grid grid, boolean across) {
    int dug = 0;
    for (int i = 2; i < N; i++) {
      var cell = across ? new Wallgrid.Remove(i, N / 2 + 1) : new Wallgrid.Remove(N / 2 + 1, i);
      dug += grid.send(cell).join().changed() ? 1 : 0;
    }
    return dug;
  }

  private static void apply(GridEvent event, List<String> rows) {
    if (event instanceof GridEvent.Removed removed) {
      for (Wallgrid.Cell cell : removed.cells()) {
        String row = rows.get(cell.y() - 1);
        rows.set(cell.y() - 1, row.substring(0, cell.x() - 1) + "." + row.substring(cell.x()));
      }
      return;
    }
    rows.clear(); // a deleted grid stays so
    if (event instanceof GridEvent.Snapshot snapshot) {
      rows.addAll(snapshot.rows());
    } else if (event instanceof GridEvent.Created created) {
      rows.addAll(Collections.nCopies(created.n(), "#".repeat(created.n())));
    }
  }
}
