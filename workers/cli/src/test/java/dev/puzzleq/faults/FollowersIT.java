package dev.puzzleq.faults;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.Following;
import dev.puzzleq.client.GridEvent;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.testing.EventSource;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Followers join at random moments, while writers race for the same cells and workers come and go.
 * {@code -Dseed=N} picks other moments and cells.
 */
class FollowersIT {
  /** Each of the six partitions is home to one, so every worker has work and every move counts. */
  private static final List<String> GRIDS =
      List.of("gate", "attic", "vault", "hall", "tower", "porch");

  private static final List<String> WRITERS = List.of("north", "south", "east");
  private static final int N = 400;
  private static final int PIPELINED = 40;

  private record Dig(String grid, Wallgrid.Cell cell, String by, long version) {}

  private record Follower(String name, String grid, Supplier<List<GridEvent>> events) {}

  private final Rig rig = new Rig();
  private final Random random = new Random(Long.getLong("seed", 1));
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger sent = new AtomicInteger();
  private final AtomicInteger answered = new AtomicInteger();

  /** Those whose reply said {@code changed}. */
  private final Queue<Dig> digs = new ConcurrentLinkedQueue<>();

  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private final List<Follower> followers = new ArrayList<>();
  private volatile boolean writing = true;
  private PuzzleClient client;
  private String gatewayUrl;

  @AfterEach
  void close() throws Exception {
    writing = false;
    rig.close();
    threads.shutdownNow();
  }

  @Test
  void throughAKillARestartAndTwoRebalances() {
    Program victim = start();

    rig.faults.killInTransaction(victim);
    join(2);
    Program restarted = launch("a");
    joinAtRandomMoments();

    launch("b");
    var shared = CompletableFuture.runAsync(() -> rig.awaitSharing(2), threads);
    joinAtRandomMoments();
    shared.join();
    joinAtRandomMoments();

    restarted.signal("TERM");
    join(2);
    assertThat(rig.awaitExit(restarted).status()).isZero();
    rig.awaitSharing(1);
    joinAtRandomMoments();

    checkEveryFollower();
  }

  @Test
  @Tag("ci")
  void throughAKillAndASurvivorsTakeover() {
    Program victim = start();
    launch("b");
    rig.awaitSharing(2);
    joinAtRandomMoments();

    rig.faults.killInTransaction(victim);
    join(8);
    rig.awaitSharing(1);
    joinAtRandomMoments();

    checkEveryFollower();
  }

  private Program launch(String instanceId) {
    return rig.launch(instanceId, "--puzzles", "wallgrid");
  }

  /** Returns the first worker, once writers and followers are under way. */
  private Program start() {
    Program worker = launch("a");
    Program gateway =
        rig.closing(Program.start(rig.arguments("gateway", "--http-port=0", "--timeout=180")));
    worker.awaitLog("ready for jobs");
    gatewayUrl = gateway.awaitLog("gateway on (\\S+)\\s").group(1);
    client = rig.closing(rig.client().build());
    GRIDS.forEach(grid -> client.grid(grid).create(N).join());
    for (String by : WRITERS) {
      PuzzleClient own = rig.closing(rig.client().build());
      var cells = new Random(random.nextLong());
      writers.add(CompletableFuture.runAsync(() -> write(own, by, cells), threads));
    }
    joinAtRandomMoments();
    return worker;
  }

  /**
   * All writers pick from a window that moves slowly over the grids, so most cells are contested.
   */
  private void write(PuzzleClient own, String by, Random cells) {
    while (writing) {
      var replies = new ArrayList<CompletableFuture<Void>>();
      for (int i = 0; i < PIPELINED; i++) {
        String grid = GRIDS.get(cells.nextInt(GRIDS.size()));
        int place = sent.getAndIncrement() / (2 * GRIDS.size()) + cells.nextInt(20);
        var cell = new Wallgrid.Cell(2 + place % (N - 2), 2 + place / (N - 2) % (N - 2));
        replies.add(
            own.grid(grid)
                .by(by)
                .send(new Wallgrid.Remove(cell.x(), cell.y()))
                .thenAccept(
                    reply -> {
                      if (reply.changed()) {
                        digs.add(new Dig(grid, cell, by, reply.version()));
                      }
                      answered.incrementAndGet();
                    }));
      }
      replies.forEach(CompletableFuture::join);
    }
  }

  private void joinAtRandomMoments() {
    for (int i = 0; i < 4; i++) {
      awaitReplies(random.nextInt(400));
      join(1);
    }
    awaitReplies(2 * PIPELINED * WRITERS.size());
  }

  private void awaitReplies(int more) {
    int target = answered.get() + more;
    Wait.until(
        "replies flow" + rig.logs(),
        () -> {
          writers.forEach(writer -> writer.getNow(null));
          return rig.checkNoUnplannedExit() && answered.get() >= target;
        });
  }

  /** Adds so many followers of each kind, without waiting for their snapshots. */
  private void join(int pairs) {
    for (int i = 0; i < pairs; i++) {
      String grid = GRIDS.get(random.nextInt(GRIDS.size()));
      var stream = rig.closing(new EventSource(gatewayUrl + "/v1/wallgrid/" + grid + "/events"));
      followers.add(
          new Follower(
              "stream " + followers.size(),
              grid,
              () -> {
                assertThat(stream.hasEnded()).as("the stream has ended").isFalse();
                return GridCopy.read(stream.events());
              }));

      var events = new ConcurrentLinkedQueue<GridEvent>();
      CompletableFuture<Void> ended =
          CompletableFuture.supplyAsync(() -> client.grid(grid).follow(events::add), threads)
              .thenCompose(Following::ended);
      followers.add(
          new Follower(
              "listener " + followers.size(),
              grid,
              () -> {
                assertThat(ended).isNotDone();
                return List.copyOf(events);
              }));
    }
  }

  private void checkEveryFollower() {
    writing = false;
    writers.forEach(CompletableFuture::join);
    assertThat(digs.size()).as("some digs lost their race").isBetween(1, answered.get() - 1);
    Map<String, Reply<Wallgrid.Shown>> truth =
        GRIDS.stream()
            .collect(toMap(it -> it, it -> client.grid(it).send(new Wallgrid.Show()).join()));

    for (Follower follower : followers) {
      String name = follower.name() + " of " + follower.grid() + rig.logs();
      Reply<Wallgrid.Shown> shown = truth.get(follower.grid());
      List<GridEvent> events =
          Wait.forCondition("the last event for " + name)
              .until(
                  follower.events()::get,
                  all -> !all.isEmpty() && all.get(all.size() - 1).version() == shown.version());

      var copy = new GridCopy(events);
      assertThat(copy.shown()).as(name).isEqualTo(shown.value());
      // A cell that two replies claim makes the collector throw.
      Map<Wallgrid.Cell, String> claimed =
          digs.stream()
              .filter(
                  dig -> dig.grid().equals(follower.grid()) && dig.version() > copy.firstVersion)
              .collect(toMap(Dig::cell, Dig::by));
      assertThat(copy.credits).as(name).isEqualTo(claimed);
    }
    rig.checkNoUnplannedExit();
  }
}
