package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.puzzleq.client.KeyEvent;
import dev.puzzleq.gateway.FakeJobs.Follower;
import dev.puzzleq.gateway.Wire.Answer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class StreamsTest {
  private static final String EVENTS = "GET /v1/wallgrid/east%2F2/events";

  private record Open(Wire wire, Follower follower) {}

  private static Open ask(Rig rig, String... headers) throws Exception {
    return new Open(rig.open(Rig.head(EVENTS, headers)), rig.jobs.followers.poll(2, MINUTES));
  }

  private static Open follow(Rig rig) throws Exception {
    Open open = ask(rig);
    open.follower.started().complete(null);
    assertThat(open.wire.read().status()).isEqualTo(200);
    return open;
  }

  private static void awaitFollowers(Rig rig, int count) {
    await().atMost(Duration.ofMinutes(2)).until(() -> rig.gateway.streams.count() == count);
  }

  @Test
  void eventsGoOutWithTheirVersionsAsIds() throws Exception {
    try (var rig = new Rig()) {
      Open open = ask(rig, "Last-Event-ID: 6");
      assertThat(open.follower.key()).isEqualTo("east/2");
      assertThat(open.follower.version()).isEqualTo(6);

      open.follower.tell(7, "{\"op\":\"snapshot\"}");
      open.follower.started().complete(null);
      assertThat(open.wire.read().headers())
          .containsEntry("Content-Type", "text/event-stream")
          .containsEntry("X-Accel-Buffering", "no");
      assertThat(open.wire.event()).containsExactly("id: 7", "data: {\"op\":\"snapshot\"}");

      rig.gateway.streams.comment();
      open.follower.tell(8, "{\r\n\n}");
      assertThat(open.wire.event()).containsExactly(":");
      assertThat(open.wire.event()).containsExactly("id: 8", "data: {   }");
    }
  }

  @Test
  void aFollowingThatCannotStartIsAnErrorAndOneThatFailsLaterEnds() throws Exception {
    try (var rig = new Rig()) {
      Open early = ask(rig);
      early.follower.ended().completeExceptionally(new IllegalStateException("no worker"));
      Answer answer = early.wire.read();
      assertThat(answer.outcome()).isEqualTo("503 UNAVAILABLE");
      assertThat(answer.message()).contains("no worker");

      Open denied = ask(rig);
      denied.follower.ended().completeExceptionally(new TopicAuthorizationException("events"));
      assertThat(denied.wire.read().outcome()).isEqualTo("500 INTERNAL");

      Open late = follow(rig);
      late.follower.ended().completeExceptionally(new IllegalStateException("denied"));
      assertThat(late.wire.rest()).isEmpty();
      awaitFollowers(rig, 0);
    }
  }

  @Test
  void onlyAKeyOfAKeyedPuzzleHasEvents() throws IOException {
    try (var rig = new Rig()) {
      assertThat(rig.get("/v1/dice/a/events").outcome()).isEqualTo("404 NOT_FOUND");
      assertThat(rig.get("/v1/wallgrid//events").outcome()).isEqualTo("404 NOT_FOUND");
      assertThat(rig.get("/v1/wallgrid/a/b/events").outcome()).isEqualTo("404 NOT_FOUND");
      assertThat(rig.get("/v1/wallgrid/" + "a".repeat(1025) + "/events").status()).isEqualTo(413);
      assertThat(rig.post("/v1/wallgrid/a/events", "{}").read().headers())
          .containsEntry("Allow", "GET");
      assertThat(rig.jobs.followers).isEmpty();
      assertThat(rig.jobs.sent).isEmpty();
    }
  }

  @Test
  void pastTheBoundFollowersGet503AndJobsAreStillAnswered() throws Exception {
    try (var rig = new Rig(1000, 1)) {
      var all = new ArrayList<Open>();
      for (int i = 0; i < 10; i++) {
        all.add(follow(rig));
      }
      Answer full = rig.open(Rig.head(EVENTS)).read();
      assertThat(full.outcome()).isEqualTo("503 UNAVAILABLE");
      assertThat(full.headers()).containsKey("Retry-After");
      rig.roll("/v1/dice");

      all.get(0).wire.close();
      all.get(0).follower.ended().get(2, MINUTES);
      awaitFollowers(rig, 9);
      follow(rig);
    }
  }

  @Test
  void aFollowerThatDoesNotReadIsDroppedAndHoldsUpNobody() throws Exception {
    for (int heapMegabytes : List.of(4, 4096)) { // the bound for all comes first, or its own
      try (var rig = new Rig(1000, heapMegabytes)) {
        Open deaf = follow(rig);
        Open reading = follow(rig);
        String json = "[" + "1,".repeat(50_000) + "1]";
        for (int version = 1; !deaf.follower.ended().isDone(); version++) {
          assertThat(version).as("events of 100 kB").isLessThan(heapMegabytes == 4 ? 80 : 400);
          var events = List.of(new KeyEvent(0, version, json.getBytes(UTF_8)));
          deaf.follower.listener().accept(events);
          reading.follower.listener().accept(events);
          assertThat(reading.wire.event()).containsExactly("id: " + version, "data: " + json);
        }
        awaitFollowers(rig, 1);
        assertThat(reading.follower.ended()).isNotDone();
      }
    }
  }

  @Test
  void stoppingEndsEveryStreamEvenOneThatIsStalledOrHasNotBegun() throws Exception {
    try (var rig = new Rig()) {
      Open idle = follow(rig);
      Open stalled = follow(rig);
      stalled.follower.tell(1, "1".repeat(7 << 20));
      Open waiting = ask(rig);

      rig.gateway.streams.stop();

      assertThat(idle.wire.rest()).isEmpty();
      assertThat(waiting.wire.read().message()).contains("stopping");
      awaitFollowers(rig, 0);
      assertThat(rig.open(Rig.head(EVENTS)).read().message()).contains("stopping");
    }
  }
}
