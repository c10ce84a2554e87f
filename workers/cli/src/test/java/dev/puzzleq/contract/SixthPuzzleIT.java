package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.client.RemotePuzzle;
import dev.puzzleq.client.Reply;
import dev.puzzleq.contract.Scoreboard.Score;
import dev.puzzleq.contract.Scoreboard.Standing;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.OwnJar;
import dev.puzzleq.testing.Program;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A puzzle that is written against the public API gets everything, through the stock jar. */
class SixthPuzzleIT {
  private static final String PUZZLE = "scoreboard";

  private static Deployment kafka;
  private static String classPath;
  private static RemotePuzzle<Score, Standing> scores;

  @BeforeAll
  static void start(@TempDir Path folder) {
    kafka = new Deployment();
    classPath = OwnJar.of(Scoreboard.class) + ":" + OwnJar.ofTheExample(folder);
    kafka.closing(puzzleq("worker")).awaitLog("ready for jobs");
    scores = kafka.closing(kafka.client().build()).puzzle(PUZZLE, Score.class, Standing.class);
  }

  @AfterAll
  static void stop() throws Exception {
    kafka.close();
  }

  private static Program puzzleq(String... command) {
    return new Program(
        Program.puzzleq(kafka.arguments(command)), Map.of("PUZZLEQ_CLASSPATH", classPath));
  }

  private static String run(String input, String... command) {
    try (Program program = puzzleq(command)) {
      program.type(input);
      Program.Result result = program.finish();
      assertThat(result.status()).as(result.out() + result.err()).isZero();
      return result.out();
    }
  }

  private static Score score(String player, long points) {
    return new Score(player, points, null);
  }

  /** The error's code and field. */
  private static String refusal(String key, String request) {
    JsonNode error = kafka.ask(PUZZLE, key, request).path("error");
    return (error.path("code").asString("") + " " + error.path("field").asString("")).strip();
  }

  private static List<JsonNode> events(String key) {
    return kafka.tail(kafka.topics.events(PUZZLE)).all().stream()
        .filter(event -> Arrays.equals(event.key(), key.getBytes(UTF_8)))
        .map(event -> Json.parse(event.value()))
        .toList();
  }

  @Test
  void eachChangeHasAVersionAndAFlatEvent() {
    long first = kafka.ask(PUZZLE, "a", "{'player':'ann','points':'5'}").get("version").asLong();
    assertThat(kafka.ask(PUZZLE, "a", "{'id':7,'player':'ann','points':0.0}"))
        .isEqualTo(
            Json.of(
                "{'id':7,'puzzle':'scoreboard','status':'ok','version':%d,'changed':false,'result':{'points':5,'players':['ann']}}"
                    .formatted(first)));
    kafka.ask(PUZZLE, "a", "{'player':'bob','points':1,'twist':'quit'}");
    assertThat(events("a"))
        .containsExactly(
            Json.of("{'op':'update','version':%d,'player':'ann','points':5}".formatted(first)),
            Json.of(
                "{'op':'delete','previous':%d,'version':%d,'player':'bob','points':1}"
                    .formatted(first, first + 1)));
    assertThat(scores.send("a", score("cy", 1)).join().players()).containsExactly("cy");
  }

  @Test
  void aJobThatFailsInAnyWayChangesNothing() {
    scores.send("b", score("ann", 5)).join();
    String large = "x".repeat(300_000);
    assertThat(refusal("b", "{'player':'ann'}")).isEqualTo("INVALID_REQUEST points");
    assertThat(refusal("b", "{'player':'ann','points':-6}")).isEqualTo("INVALID_REQUEST points");
    assertThat(refusal("b", "{'player':'ann','points':1,'ifVerson':1}"))
        .isEqualTo("INVALID_REQUEST ifVerson");
    assertThat(refusal(null, "{'player':'ann','points':1}")).isEqualTo("KEY_REQUIRED");
    assertThat(refusal("b", "{'player':'" + large + "','points':1}")).isEqualTo("LIMIT_EXCEEDED");
    assertThat(refusal("b", "{'player':'ann','points':1,'twist':'crash'}")).isEqualTo("INTERNAL");
    assertThat(refusal("b", "{'player':'ann','points':1,'twist':'hog'}")).isEqualTo("INTERNAL");
    assertThatThrownBy(scores.send("b", score("\u001b[2J", -1))::join)
        .hasMessageContaining("would leave \\u001b[2J below zero");

    assertThat(scores.send("b", score("ann", 1)).join()).isEqualTo(new Standing(6, List.of("ann")));
    assertThat(events("b")).hasSize(2);
    assertThat(run("", "dead-letters"))
        .contains("UnsupportedOperationException", "ran out of memory");
  }

  @Test
  void theClientHasRetriesConditionsAndDeadlines() {
    CallOptions once = CallOptions.NONE.withIdempotencyKey("first");
    Reply<Standing> first = scores.send("c", score("ann", 5), once).join();
    assertThat(scores.send("c", score("ann", 5), once).join())
        .isEqualTo(new Reply<>(first.value(), true, first.version(), true));

    var conditional = scores.ifVersion(first.version());
    assertThat(conditional.send("c", score("ann", 1)).join().points()).isEqualTo(6);
    assertThatThrownBy(conditional.send("c", score("ann", 1))::join)
        .hasCauseInstanceOf(JobFailedException.VersionConflict.class);
    assertThatThrownBy(
            scores.send(
                    "c",
                    score("ann", 1),
                    CallOptions.NONE.withDeadline(Instant.ofEpochSecond(1_700_000_000)))
                ::join)
        .hasCauseInstanceOf(JobFailedException.DeadlineExceeded.class);
  }

  @Test
  void theGatewayHasItsRoutesAndDescribesThem() throws Exception {
    try (Program gateway = puzzleq("gateway", "--http-port=0")) {
      String url = gateway.awaitLog("gateway on (\\S+)\\s").group(1);
      assertThat(http(url + "/v1/tally/d", "{'add':5}").at("/result/total").asInt()).isEqualTo(5);
      assertThat(http(url + "/v1/gcd", "{'a':12,'b':18}").at("/result/gcd").asInt()).isEqualTo(6);
      assertThat(http(url + "/v1/gcd", "{'a':12}").at("/error/field").asString()).isEqualTo("b");
      assertThat(http(url + "/openapi.json", null).get("paths").propertyNames())
          .contains("/v1/scoreboard/{key}", "/v1/gcd");
    }
  }

  private static JsonNode http(String url, String body) throws Exception {
    var request = HttpRequest.newBuilder(URI.create(url));
    if (body != null) {
      request.POST(HttpRequest.BodyPublishers.ofString(Json.quoted(body)));
    }
    return Json.parse(
        HttpClient.newHttpClient()
            .send(request.build(), HttpResponse.BodyHandlers.ofString())
            .body());
  }

  @Test
  void theOperatorsCommandsKnowIt() {
    assertThat(run("", "status")).contains(PUZZLE, "gcd");
    assertThat(run("", "topics"))
        .contains(kafka.topics.state(PUZZLE), kafka.topics.requests("gcd"));
  }

  @Test
  void aKeyIsExportedDeletedAndRestoredWithItsOrder() {
    List<String> players = List.of("zoe", "ann", "mia", "żółw");
    players.forEach(player -> scores.send("e", score(player, 2)).join());
    String export = run("", "keys", PUZZLE, "e", "--export");
    run("", "keys", PUZZLE, "e", "--delete");
    assertThat(refusal("e", "{'op':'puzzleq.delete'}")).isEqualTo("NOT_FOUND");

    run(export, "submit");
    for (String state : List.of("{}", "{'points':{'ann':'x'}}", "{'points':{},'more':1}", "[]")) {
      assertThat(refusal("e", "{'op':'puzzleq.restore','state':" + state + "}"))
          .isEqualTo("INVALID_REQUEST state");
    }
    assertThat(scores.send("e", score("ann", 1)).join()).isEqualTo(new Standing(3, players));
  }

  @Test
  void aMistakeInTheJarIsExitTwoForAnyCommand() {
    try (var status =
        new Program(Program.puzzleq("status"), Map.of("PUZZLEQ_CLASSPATH", "no-such.jar"))) {
      Program.Result result = status.finish();
      assertThat(result.status()).isEqualTo(2);
      assertThat(result.err()).contains("no-such.jar").hasLineCount(1);
    }
  }
}
