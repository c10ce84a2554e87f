package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.puzzleq.client.Following;
import dev.puzzleq.client.Grid;
import dev.puzzleq.client.GridEvent;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.KeyEvent;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Tail;
import dev.puzzleq.testing.Wait;
import dev.puzzleq.testing.Workers;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** {@link Grid#follow} on a real broker. */
class FollowIT {
  private static final Deployment KAFKA = new Deployment();

  private static Workers workers;

  private final PuzzleClient client = KAFKA.client().build();

  private static final class Listener {
    final Queue<GridEvent> events = new ConcurrentLinkedQueue<>();
    final Following following;

    Listener(Grid grid) {
      following = grid.follow(events::add);
    }

    GridEvent next() {
      Wait.until("an event", () -> !events.isEmpty() || following.ended().isDone());
      assertThat(following.ended()).isNotDone();
      return events.remove();
    }
  }

  @BeforeAll
  static void start() {
    workers = KAFKA.startWorkers();
  }

  @AfterEach
  void closeTheClient() {
    client.close();
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  private Grid newGrid(String name) {
    Grid grid = client.grid(name);
    grid.create(9).join();
    return grid;
  }

  /** Makes a grid, and follows it past its snapshot. */
  private Listener followNew(String name) {
    Grid grid = newGrid(name);
    var listener = new Listener(grid);
    assertThat(listener.next()).isEqualTo(snapshot(grid));
    return listener;
  }

  private static GridEvent snapshot(Grid grid) {
    Reply<Wallgrid.Shown> reply = grid.send(new Wallgrid.Show()).join();
    Wallgrid.Shown shown = reply.value();
    return new GridEvent.Snapshot(reply.version(), shown.n(), shown.rooms(), shown.rows());
  }

  /** Returns the event that the dig must have. */
  private static GridEvent dig(Grid grid, int x) {
    var reply = grid.by("north").send(new Wallgrid.Remove(x, 2)).join();
    return new GridEvent.Removed(
        reply.version(), List.of(new Wallgrid.Cell(x, 2)), reply.value().rooms(), "north");
  }

  private static long eventsThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("puzzleq-events-wallgrid"))
        .count();
  }

  @Test
  void aListenerGetsASnapshotAndThenEachKindOfChange() {
    Listener listener = followNew("hall");
    Grid grid = client.grid("hall");

    GridEvent dug = dig(grid, 2);
    long deleted = grid.send(new Wallgrid.Delete()).join().version();
    long created = grid.by("south").send(new Wallgrid.Create(6, false)).join().version();

    assertThat(listener.next()).isEqualTo(dug);
    assertThat(listener.next()).isEqualTo(new GridEvent.Deleted(deleted, null));
    assertThat(listener.next()).isEqualTo(new GridEvent.Created(created, 6, "south"));
  }

  /** The three jobs wait for the workers, and so run in one transaction. */
  @Test
  void twoDigsAreNotMergedAcrossASnapshot() {
    followNew("attic");
    Grid grid = client.grid("attic");
    Tail jobs = KAFKA.tail(KAFKA.topics.requests("wallgrid"));
    int earlier = jobs.all().size();
    var events = new CopyOnWriteArrayList<KeyEvent>();
    workers.close();

    var before = grid.send(new Wallgrid.Remove(2, 2));
    KAFKA.closing(client.followJson("wallgrid", "attic".getBytes(UTF_8), 0, events::addAll));
    var after = grid.send(new Wallgrid.Remove(3, 2));
    jobs.awaitCount(earlier + 3);
    workers = KAFKA.startWorkers();

    Wait.until("a snapshot and an event", () -> events.size() == 2);
    assertThat(events)
        .extracting(KeyEvent::previous, KeyEvent::version)
        .containsExactly(
            tuple(0L, before.join().version()),
            tuple(before.join().version(), after.join().version()));
  }

  @Test
  void aGridThatDoesNotExistCannotBeFollowed() {
    assertThatThrownBy(() -> new Listener(client.grid("absent")))
        .isInstanceOf(JobFailedException.NotFound.class);
  }

  @Test
  void aListenerMayWaitForACallAndOneThatIsStuckHoldsUpNoOther() {
    Listener other = followNew("porch");
    Grid grid = client.grid("porch");
    var release = new CompletableFuture<Void>();
    var counts = new ConcurrentLinkedQueue<Integer>();
    KAFKA.closing(
        grid.follow(
            event -> {
              counts.add(grid.count().join());
              release.join();
            }));
    Wait.until("the listener's own call is answered", () -> counts.size() == 1);

    GridEvent dug = dig(grid, 2);

    assertThat(other.next()).isEqualTo(dug);
    assertThat(counts).containsExactly(0);
    release.complete(null);
    Wait.until("the listener catches up", () -> counts.size() == 2);
  }

  @Test
  void aListenerThatThrowsEndsOnlyItsOwnFollowing() {
    Listener other = followNew("shed");
    Grid grid = client.grid("shed");
    var failure = new IllegalStateException("a listener's bug");

    Following broken =
        grid.follow(
            event -> {
              throw failure;
            });

    Wait.until("the following ends", () -> broken.ended().isDone());
    assertThatThrownBy(broken.ended()::join).hasCause(failure);
    GridEvent dug = dig(grid, 2);
    assertThat(other.next()).isEqualTo(dug);
  }

  @Test
  void theEventsThreadEndsWithTheLastFollowerAndComesBackWithTheNext() {
    Wait.until("earlier clients' threads have ended", () -> eventsThreads() == 0);
    Listener first = followNew("east");
    Listener last = followNew("west");
    assertThat(eventsThreads()).isOne();

    first.following.close();
    dig(client.grid("east"), 2);
    GridEvent dug = dig(client.grid("west"), 2);
    assertThat(last.next()).isEqualTo(dug);
    assertThat(first.events).isEmpty();
    last.following.close();
    Wait.until("the thread ends", () -> eventsThreads() == 0);

    Listener later = followNew("later");
    dug = dig(client.grid("later"), 2);
    assertThat(later.next()).isEqualTo(dug);
    client.close();
    assertThat(later.following.ended()).isCompletedExceptionally();
    Wait.until("the thread ends with its client", () -> eventsThreads() == 0);
  }

  @Test
  void anEventsTopicThatIsMadeAnewGivesANewSnapshot() {
    Listener listener = followNew("cellar");
    Grid grid = client.grid("cellar");
    GridEvent dug = dig(grid, 2);
    assertThat(listener.next()).isEqualTo(dug);
    String topic = KAFKA.topics.events("wallgrid");
    int partitions = KAFKA.ends(topic).size();

    workers.close();
    KAFKA.deleteTopic(topic);
    KAFKA.createTopic(topic, partitions, Map.of());
    workers = KAFKA.startWorkers();

    assertThat(listener.next()).isEqualTo(snapshot(grid));
    dug = dig(grid, 3);
    assertThat(listener.next()).isEqualTo(dug);
  }
}
