import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.Grid;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.Wallgrid;
import java.util.UUID;
import java.util.concurrent.CompletionException;

/**
 * Builds a grid, repeats a change safely, and rolls a die.
 *
 * <pre>java -cp workers/cli/target/puzzleq.jar examples/JavaClient.java [HOST:PORT]</pre>
 */
public class JavaClient {
  public static void main(String[] args) {
    String server = System.getenv().getOrDefault("PUZZLEQ_BOOTSTRAP_SERVER", "localhost:9092");
    try (PuzzleClient client = PuzzleClient.connect(args.length > 0 ? args[0] : server)) {
      Grid grid = client.grid("tower");
      grid.replace(5).join();

      // Commands on one grid run in order, so there is no need to wait between them.
      var first = grid.remove(2, 2);
      var second = grid.remove(4, 2);
      System.out.println("rooms: " + first.join() + ", then " + second.join());

      try {
        grid.remove(1, 2).join();
      } catch (CompletionException e) {
        if (!(e.getCause() instanceof JobFailedException.InvalidRequest refused)) {
          throw e;
        }
        System.out.println("refused: " + refused.error().field());
      }

      // A change that is sent again with its idempotency key, as after a timeout, runs only once.
      var once = CallOptions.NONE.withIdempotencyKey(UUID.randomUUID().toString());
      var dig = new Wallgrid.Remove(3, 2);
      System.out.println(client.send("tower", dig, once).join());
      System.out.println(client.send("tower", dig, once).join());

      System.out.println(client.send(new Dice("3X-Y")).join());
    }
  }
}
