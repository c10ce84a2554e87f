package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.JobError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedTest {
  private final Queue<CompletableFuture<KeyEvent>> asked = new ArrayDeque<>();
  private final Feed feed =
      new Feed(
          () -> {
            var snapshot = new CompletableFuture<KeyEvent>();
            asked.add(snapshot);
            return snapshot;
          });

  private final class Watcher {
    final List<String> seen = new ArrayList<>();
    final Follower follower;

    Watcher(long version) {
      follower =
          new Follower(
              version, events -> events.forEach(it -> seen.add(new String(it.json(), UTF_8))));
      feed.add(follower);
      feed.serve();
    }
  }

  private void snapshot(long version) {
    asked.remove().complete(new KeyEvent(0, version, ("S" + version).getBytes(UTF_8)));
  }

  private static KeyEvent event(long previous, long version) {
    return new KeyEvent(previous, version, String.valueOf(version).getBytes(UTF_8));
  }

  @Test
  void eventsThatOvertakeOrTrailTheSnapshotComeOnceAndAfterIt() {
    var watcher = new Watcher(0);
    feed.take(List.of(event(3, 4), event(4, 5)));
    assertThat(watcher.follower.started()).isNotDone();
    snapshot(4);
    assertThat(watcher.follower.started()).isCompleted();

    var late = new Watcher(0);
    snapshot(7);
    feed.take(List.of(event(5, 7), event(7, 8), event(0, 9)));

    assertThat(watcher.seen).containsExactly("S4", "5", "7", "8", "9");
    assertThat(late.seen).containsExactly("S7", "8", "9");
  }

  @Test
  void thoseWhoComeWhileOneSnapshotIsUnderWayShareTheNext() {
    var first = new Watcher(0);
    List<Watcher> crowd = List.of(new Watcher(0), new Watcher(1), new Watcher(9));
    var current = new Watcher(2);
    snapshot(1);
    snapshot(2);

    assertThat(asked).isEmpty();
    assertThat(first.seen).containsExactly("S1");
    assertThat(crowd).allSatisfy(it -> assertThat(it.seen).containsExactly("S2"));
    assertThat(current.seen).isEmpty();
    assertThat(current.follower.started()).isCompleted();
  }

  @Test
  void aGapGetsANewSnapshotHoweverLongTheWorkersAreAway() {
    var watcher = new Watcher(0);
    snapshot(1);
    feed.take(List.of(event(1, 2), event(99, 100), event(100, 101)));
    asked.remove().completeExceptionally(new NoReplyException("away", null));
    snapshot(101);
    feed.take(List.of(event(101, 102)));

    assertThat(watcher.seen).containsExactly("S1", "2", "S101", "102");
  }

  @Test
  void soDoesAReaderThatLostItsPlaceAndMoreEventsThanAreKept() {
    var watcher = new Watcher(0);
    snapshot(5);
    feed.startOver();
    feed.take(List.of(new KeyEvent(5, 6, new byte[300_000]), event(6, 7)));
    snapshot(5);
    snapshot(7);

    assertThat(watcher.seen).containsExactly("S5", "S5", "S7");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void aDeleteJustAfterAGapIsAnEventWheneverItArrives(int moment) {
    var watcher = new Watcher(0);
    snapshot(1);
    var missing = JobFailedException.of(new JobError("NOT_FOUND", null, "no grid", 0, 0, null));
    List<KeyEvent> delete = List.of(event(0, 101));
    feed.take(moment == 0 ? List.of(event(99, 100), delete.get(0)) : List.of(event(99, 100)));
    feed.take(moment == 1 ? delete : List.of());
    asked.forEach(it -> it.completeExceptionally(missing));
    feed.take(moment == 2 ? delete : List.of());
    feed.take(List.of(event(0, 102), event(102, 103)));

    assertThat(watcher.seen).containsExactly("S1", "101", "102", "103");
    assertThat(watcher.follower.ended()).isNotDone();
  }

  @Test
  void aFailureEndsOnlyTheFollowerThatItConcerns() {
    var steady = new Watcher(0);
    snapshot(1);
    var unlucky = new Watcher(0);
    asked.remove().completeExceptionally(new NoReplyException("away", null));
    var faulty =
        new Follower(
            1,
            events -> {
              throw new IllegalStateException();
            });
    feed.add(faulty);
    feed.serve();
    snapshot(1);
    feed.take(List.of(event(1, 2)));

    assertThat(unlucky.follower.started()).isCompletedExceptionally();
    assertThat(faulty.ended()).isCompletedExceptionally();
    assertThat(steady.seen).containsExactly("S1", "2");
  }

  @Test
  void aListenerThatFallsFarBehindIsDropped() {
    var stuck = new GridListener(event -> {}, task -> {});
    feed.add(stuck.follower);
    feed.serve();
    snapshot(1);
    byte[] megabyte = new byte[1 << 20];
    for (int version = 2; version <= 17; version++) {
      assertThat(stuck.follower.ended()).isNotDone();
      feed.take(List.of(new KeyEvent(0, version, megabyte)));
    }

    assertThat(stuck.follower.ended()).isCompletedExceptionally();
  }

  @Test
  void aRecordThatNoWorkerWroteIsNoEvent() {
    for (String value : List.of("", "[1]", "{\"op\":", "{\"op\":\"x\"}")) {
      assertThat(KeyEvent.read(value.getBytes(UTF_8))).as(value).isNull();
    }
    KeyEvent event = KeyEvent.read("{\"op\":\"x\",\"previous\":2,\"version\":3}".getBytes(UTF_8));
    assertThat(List.of(event.previous(), event.version())).containsExactly(2L, 3L);
  }
}
