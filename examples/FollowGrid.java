import dev.puzzleq.client.Grid;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Wallgrid;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Two writers dig one grid, while a follower that starts late keeps a copy from its events.
 *
 * <pre>java -cp workers/cli/target/puzzleq.jar examples/FollowGrid.java [HOST:PORT]</pre>
 */
public class FollowGrid {
  private static final String EVENTS = "puzzles.wallgrid.events";
  private static final int N = 9;

  public static void main(String[] args) {
    String server =
        args.length > 0
            ? args[0]
            : System.getenv().getOrDefault("PUZZLEQ_BOOTSTRAP_SERVER", "localhost:9092");
    Map<String, Object> settings =
        Map.of("bootstrap.servers", server, "isolation.level", "read_committed");
    try (PuzzleClient client = PuzzleClient.connect(server);
        var events =
            new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      Grid grid = client.grid("mine");
      grid.replace(N).join();
      grid.remove(2, 2).join(); // the follower never sees this event

      // The position comes first, so that no change can fall between it and the copy.
      events.assign(
          events.partitionsFor(EVENTS).stream()
              .map(partition -> new TopicPartition(EVENTS, partition.partition()))
              .toList());
      events.endOffsets(events.assignment()).forEach(events::seek);
      var across = CompletableFuture.supplyAsync(() -> dig(grid, true));
      var down = CompletableFuture.supplyAsync(() -> dig(grid, false));
      var copy = new Copy(grid);

      var last = across.thenCombine(down, Integer::sum).thenApply(dug -> new Copy(grid));
      while (!last.isDone() || copy.version < last.join().version) {
        for (var event : events.poll(Duration.ofMillis(100))) {
          if (grid.name().equals(event.key())) {
            copy.apply(JsonMapper.shared().readTree(event.value()));
          }
        }
      }

      copy.rows.forEach(System.out::println);
      System.out.println("cells dug: " + (across.join() + down.join()));
      System.out.println("the copy is right: " + copy.rows.equals(last.join().rows));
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

  private static final class Copy {
    final Grid grid;
    final List<String> rows = new ArrayList<>();
    long version;

    Copy(Grid grid) {
      this.grid = grid;
      read();
    }

    private void read() {
      var shown = grid.send(new Wallgrid.Show()).join();
      rows.clear();
      rows.addAll(shown.value().rows());
      version = shown.version();
    }

    void apply(JsonNode event) {
      if (event.get("version").asLong() <= version) {
        return;
      }
      if (event.path("previous").asLong(0) > version) {
        read(); // the grid was restored, or retention deleted events that were not yet read
        return;
      }
      version = event.get("version").asLong();
      if (event.get("op").asString().equals("remove")) {
        event.get("cells").forEach(cell -> toFloor(cell.get(0).asInt(), cell.get(1).asInt()));
      } else {
        int n = event.path("n").asInt(0); // a delete has no n, and leaves no rows
        rows.clear();
        rows.addAll(Collections.nCopies(n, "#".repeat(n)));
      }
    }

    private void toFloor(int x, int y) {
      String row = rows.get(y - 1);
      rows.set(y - 1, row.substring(0, x - 1) + "." + row.substring(x));
    }
  }
}
