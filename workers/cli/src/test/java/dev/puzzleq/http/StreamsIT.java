package dev.puzzleq.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contract.Scoreboard;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.EventSource;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.OwnJar;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Server-sent events from a real gateway, whose timeout is longer than any test would wait. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class StreamsIT {
  private static final Deployment KAFKA = new Deployment();
  private static final String GRIDS = "/v1/wallgrid/";
  private static final String FOLLOWERS = "puzzleq_gateway_followers";

  private static Program worker;
  private static Program gateway;
  private static Caller caller;

  private final List<EventSource> opened = new ArrayList<>();

  @BeforeAll
  static void start() {
    Path own = OwnJar.of(Scoreboard.class);
    worker = KAFKA.startWith(own, "worker", "--puzzles=wallgrid,scoreboard");
    gateway = KAFKA.startWith(own, "gateway", "--http-port=0", "--timeout=3600");
    worker.awaitLog("ready for jobs");
    caller = new Caller(gateway);
    caller.awaitReady();
  }

  @AfterEach
  void hangUp() throws Exception {
    for (EventSource stream : opened) {
      stream.close();
    }
    Wait.until("no follower is left", () -> !gateway.isAlive() || caller.metric(FOLLOWERS) == 0);
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  private EventSource follow(String path, String... headers) {
    EventSource stream = caller.follow(path, headers);
    opened.add(stream);
    return stream;
  }

  /** Makes a grid, and follows it past its snapshot. */
  private EventSource followNew(String grid, int n) {
    change(grid, "{'op':'create','n':" + n + "}");
    EventSource stream = follow(GRIDS + grid);
    assertThat(stream.next()).isEqualTo(snapshot(grid));
    return stream;
  }

  private static long change(String grid, String json) {
    return caller.ok(GRIDS + grid, json).get("version").asLong();
  }

  private static JsonNode snapshot(String grid) {
    JsonNode shown = caller.ok(GRIDS + grid, "{'op':'show'}");
    return ((ObjectNode) shown.get("result"))
        .put("op", "snapshot")
        .set("version", shown.get("version"));
  }

  private static void checkThatADigComesNext(String grid, EventSource stream) {
    JsonNode reply = caller.ok(GRIDS + grid, "{'op':'remove','x':4,'y':4}");
    long version = reply.get("version").asLong();
    assertThat(stream.next())
        .isEqualTo(
            Json.of(
                "{'op':'remove','previous':%d,'version':%d,'cells':[[4,4]],'rooms':%s}"
                    .formatted(version - 1, version, reply.at("/result/rooms"))));
  }

  @Test
  void aSnapshotComesFirstAndThenOnlyThisGridsChanges() {
    change("hall", "{'op':'create','n':5}");
    long version = change("hall", "{'op':'remove','x':2,'y':2}");
    EventSource stream = follow(GRIDS + "hall", "Accept-Encoding", "gzip");

    assertThat(stream.headers().firstValue("Content-Type")).hasValue("text/event-stream");
    assertThat(stream.next())
        .isEqualTo(
            Json.of(
                "{'op':'snapshot','version':%d,'n':5,'rooms':1,'rows':['#####','#.###','#####','#####','#####']}"
                    .formatted(version)));
    change("hall2", "{'op':'create','n':5}");
    change("hall", "{'op':'remove','x':2,'y':2}");
    checkThatADigComesNext("hall", stream);
  }

  @Test
  void theLargestGridComesWhole() {
    checkThatADigComesNext("field", followNew("field", 1000));
  }

  @Test
  void onlyThePresentVersionAsLastEventIdSparesTheSnapshot() {
    long old = change("porch", "{'op':'create','n':5}");
    long present = change("porch", "{'op':'remove','x':2,'y':2}");

    for (String id : List.of("" + old, "" + (present + 1), "0", "-1", "x", "9".repeat(30))) {
      assertThat(follow(GRIDS + "porch", "Last-Event-ID", id).next()).isEqualTo(snapshot("porch"));
    }
    EventSource stream = follow(GRIDS + "porch", "Last-Event-ID", "" + present);
    assertThat(stream.status()).isEqualTo(200);
    checkThatADigComesNext("porch", stream);
  }

  @Test
  void whatDoesNotExistIs404() {
    change("gone", "{'op':'create','n':5}");
    long deleted = change("gone", "{'op':'delete'}");

    assertThat(follow(GRIDS + "absent").refusal()).isEqualTo("404 NOT_FOUND");
    assertThat(follow(GRIDS + "gone", "Last-Event-ID", "" + deleted).refusal())
        .isEqualTo("404 NOT_FOUND");
    assertThat(follow("/v1/dice/a").refusal()).isEqualTo("404 NOT_FOUND");
  }

  @Test
  void theStreamGoesOnThroughADeleteAndANewCreate() {
    EventSource stream = followNew("shed", 5);

    long deleted = change("shed", "{'op':'delete','by':'north'}");
    assertThat(stream.next())
        .isEqualTo(Json.of("{'op':'delete','version':%d,'by':'north'}".formatted(deleted)));
    long created = change("shed", "{'op':'create','n':6,'by':'south'}");
    assertThat(stream.next())
        .isEqualTo(
            Json.of(
                "{'op':'create','version':%d,'n':6,'rooms':0,'by':'south'}".formatted(created)));
    checkThatADigComesNext("shed", stream);
    deleted = change("shed", "{'op':'puzzleq.delete'}");
    assertThat(stream.next()).isEqualTo(Json.of("{'op':'delete','version':%d}".formatted(deleted)));
  }

  @Test
  void aRestoreGivesANewSnapshot() {
    EventSource stream = followNew("keep", 9);

    change("keep", "{'op':'puzzleq.restore','version':3,'state':{'n':5,'tiles':{'0':'QAEC'}}}");

    assertThat(stream.next()).isEqualTo(snapshot("keep"));
    checkThatADigComesNext("keep", stream);
  }

  /**
   * No later event shows the gap. The frozen gateway's last fetch may still bring the first dig.
   */
  @Test
  void eventsThatAreDeletedBeforeTheyAreReadGiveANewSnapshot() {
    EventSource stream = followNew("cellar", 9);
    String topic = KAFKA.topics.events("wallgrid");

    gateway.signal("STOP");
    try {
      for (int x = 5; x <= 8; x++) {
        String dig = "{'op':'remove','x':" + x + ",'y':2}";
        JsonNode version = KAFKA.ask("wallgrid", "cellar", dig).get("version");
        KAFKA
            .tail(topic)
            .awaitRecord(
                event ->
                    Arrays.equals(event.key(), "cellar".getBytes(UTF_8))
                        && Json.parse(event.value()).get("version").equals(version));
      }
      var all = new HashMap<TopicPartition, RecordsToDelete>();
      KAFKA.ends(topic).forEach((it, end) -> all.put(it, RecordsToDelete.beforeOffset(end)));
      Failures.await(KAFKA.admin.deleteRecords(all).all());
    } finally {
      gateway.signal("CONT");
    }

    JsonNode event = stream.next();
    event = event.get("op").asString().equals("remove") ? stream.next() : event;
    caller.awaitReady();
    assertThat(event).isEqualTo(snapshot("cellar"));
    checkThatADigComesNext("cellar", stream);
  }

  @Test
  void aUsersKeyHasItsEventsFromNowOn() {
    String key = "/v1/scoreboard/league";
    EventSource stream = follow(key);
    assertThat(stream.status()).isEqualTo(200);

    long first = caller.ok(key, "{'player':'north','points':5}").get("version").asLong();
    caller.ok(key, "{'player':'north','points':0}");
    caller.ok(key + "2", "{'player':'east','points':1}");
    caller.ok(key, "{'player':'south','points':1,'twist':'quit'}");

    assertThat(stream.next())
        .isEqualTo(
            Json.of("{'op':'update','version':%d,'player':'north','points':5}".formatted(first)));
    assertThat(stream.next())
        .isEqualTo(
            Json.of(
                "{'op':'delete','previous':%d,'version':%d,'player':'south','points':1}"
                    .formatted(first, first + 1)));
  }

  @Test
  void byComesBackExactlyOrIsRefused() {
    EventSource stream = followNew("mine", 20);
    int x = 2;

    for (String by : List.of("n".repeat(65), "😀".repeat(65))) {
      assertThat(digBy(x, by).at("/error/field").asString()).isEqualTo("by");
    }
    for (String by :
        List.of(
            "n".repeat(64),
            "😀".repeat(64),
            "\u0001".repeat(64),
            "\"north\" 'east' \\",
            "north\r\n\r\nid: 1\ndata: {}\n\n",
            "\0\u2028<b>żółw</b>",
            " ")) {
      assertThat(digBy(x++, by).get("status").asString()).isEqualTo("ok");
      assertThat(stream.next().get("by").asString()).isEqualTo(by);
    }
    change("mine", "{'op':'remove','x':3,'y':3,'by':'half \\ud83d'}");
    assertThat(stream.next().get("by").asString()).isEqualTo("half \ud83d");
    digBy(x, "");
    assertThat(stream.next().has("by")).isFalse();
  }

  private static JsonNode digBy(int x, String by) {
    ObjectNode dig = JsonNodeFactory.instance.objectNode().put("op", "remove");
    return Json.parse(
        caller.post(GRIDS + "mine", dig.put("x", x).put("y", 2).put("by", by).toString()).body());
  }

  /** The first has a show of its own, and those who came while that was under way share one. */
  @Test
  void followersThatArriveTogetherShareTheirShows() {
    change("arena", "{'op':'create','n':5}");
    List<EventSource> crowd;

    worker.signal("STOP");
    try {
      crowd = Stream.generate(() -> follow(GRIDS + "arena")).limit(20).toList();
      Wait.until("all have arrived", () -> caller.metric(FOLLOWERS) == 20);
    } finally {
      worker.signal("CONT");
    }

    List<JsonNode> firsts = crowd.stream().map(EventSource::next).toList();
    assertThat(KAFKA.tail(KAFKA.topics.requests("wallgrid")).all())
        .filteredOn(job -> Arrays.equals(job.key(), "arena".getBytes(UTF_8)))
        .filteredOn(job -> Json.parse(job.value()).get("op").asString().equals("show"))
        .hasSizeBetween(1, 2);
    assertThat(firsts).containsOnly(snapshot("arena"));
  }

  /** It runs last, because it ends the worker and the gateway. */
  @Test
  @Order(Integer.MAX_VALUE)
  void sigtermEndsTheStreamsWhileACallStillWaits() {
    EventSource running = followNew("tower", 5);
    worker.kill();
    EventSource waiting = follow(GRIDS + "tower");
    var call = caller.start(GRIDS + "tower", "{}".getBytes(UTF_8), BodyHandlers.ofString());
    Wait.until(
        "a follower and a call wait for the worker",
        () -> caller.metric(FOLLOWERS) == 2 && caller.metric("puzzleq_gateway_in_flight") == 1);

    gateway.signal("TERM");

    running.awaitEnd();
    assertThat(waiting.refusal()).isEqualTo("503 UNAVAILABLE");
    assertThat(call).isNotDone();
    call.cancel(true);
    assertThat(gateway.finish().status()).isZero();
    assertThat(gateway.err()).doesNotContain("ERROR", "\tat ");
  }
}
