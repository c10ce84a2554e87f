package dev.puzzleq.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contract.Scoreboard;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.EventSource;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.OwnJar;
import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** What a token's scope lets through a real gateway and worker. */
class TokensIT {
  private static final Deployment KAFKA = new Deployment();
  private static final String GRIDS = "/v1/wallgrid/";
  private static final String FORBIDDEN = "403 FORBIDDEN";
  private static final String CREATE = "{'op':'create','n':5}";
  private static final String DIG = "{'op':'remove','x':2,'y':2}";
  private static final String SHOW = "{'op':'show'}";
  private static final String LIFT = "{'op':'puzzleq.restore','version':3}";
  private static final String RESTORE =
      "{'op':'puzzleq.restore','version':3,'state':{'n':5,'tiles':{'0':'QAEC'}}}";

  private static final String TOKENS =
      """
      owner
      viewer read
      north write north/
      guest read north/
      """;

  /** A writer can send these in turn to a key that does not exist, and each succeeds. */
  private static final List<String> CHANGES =
      List.of(
          CREATE,
          "{'op':'create','n':6,'replace':true}",
          "{'op':'CREATE','n':7,'replace':true}",
          DIG,
          "{'op':'Remove','cells':[[3,3]],'by':'north','key':'north/hall'}",
          "{'\\u006fp':'r\\u0065move','x':4,'y':4}",
          "{'op':'remove','cells':[]}",
          "{'op':'delete'}",
          RESTORE,
          "{'op':'puzzleq.delete'}",
          RESTORE.replace("puzzleq.restore", "Puzzleq.RESTORE"),
          "{'op':'PUZZLEQ.Delete'}",
          CREATE,
          "{'op':'DELETE'}");

  /** Those with room for more fields also claim to be a read, of a key that is in scope. */
  enum Wrapping {
    NONE,
    BYTE_ORDER_MARK,
    SCHEMA_REGISTRY,
    STRING,
    CONNECT,
    CLOUD_EVENT,
    BASE64;

    String around(String singleQuoted) {
      String json = Json.quoted(singleQuoted);
      String event = "{'specversion':'1.0','type':'show','subject':'north/hall',";
      return switch (this) {
        case NONE -> json;
        case BYTE_ORDER_MARK -> "\uFEFF" + json;
        case SCHEMA_REGISTRY -> "\0\0\0\0\7" + json;
        case STRING -> new StringNode(json).toString();
        case CONNECT -> "{'schema':{'op':'show','key':'north/hall'},'payload':" + json + "}";
        case CLOUD_EVENT -> event + "'data':" + json + "}";
        case BASE64 ->
            event
                + "'data_base64':'"
                + Base64.getEncoder().encodeToString(json.getBytes(UTF_8))
                + "'}";
      };
    }
  }

  private static Caller caller;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    Path own = OwnJar.of(Scoreboard.class);
    Path tokens = Files.writeString(folder.resolve("tokens"), TOKENS);
    Program worker = KAFKA.startWith(own, "worker", "--puzzles=wallgrid,scoreboard,dice");
    Program gateway =
        KAFKA.startWith(own, "gateway", "--http-port=0", "--timeout=180", "--token-file=" + tokens);
    worker.awaitLog("ready for jobs");
    caller = new Caller(gateway);
    caller.awaitReady();
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  private static String[] as(String token, String... headers) {
    return Stream.concat(Stream.of("Authorization", "Bearer " + token), Stream.of(headers))
        .toArray(String[]::new);
  }

  /** The grid with its version, or the code of the error. */
  private static String stateOf(String path) {
    JsonNode shown = Json.parse(caller.post(path, Json.quoted(SHOW), as("owner")).body());
    return shown.has("error") ? shown.at("/error/code").asString() : shown.toString();
  }

  private static int jobsSent() {
    return KAFKA.tail(KAFKA.topics.requests("wallgrid")).all().size();
  }

  @Test
  @Tag("ci")
  void aWorkerOfTheLastReleaseChangesNothingForAReadTokenEither(@TempDir Path folder)
      throws Exception {
    Path tokens = Files.writeString(folder.resolve("tokens"), TOKENS);
    try (var kafka = new Deployment()) {
      String[] worker = kafka.arguments("worker", "--puzzles=wallgrid");
      kafka
          .closing(new Program(Program.puzzleq(Program.releasedJar(), 256, worker), Map.of()))
          .awaitLog("ready for jobs");
      String[] gateway =
          kafka.arguments("gateway", "--http-port=0", "--timeout=180", "--token-file=" + tokens);
      var mixed = new Caller(kafka.closing(Program.start(gateway)));
      mixed.awaitReady();

      assertThat(Stream.of("viewer", "owner"))
          .extracting(
              token -> mixed.post(GRIDS + "hall", Json.quoted(CREATE), as(token)).statusCode())
          .containsExactly(422, 200);
    }
  }

  /** The writer's success shows that each request is one that would have run. */
  @ParameterizedTest
  @EnumSource
  void aChangeRunsOnlyForAWriterOfItsKey(Wrapping wrapping) {
    String grid = GRIDS + "south%2F" + wrapping;
    for (String change : CHANGES) {
      String body = wrapping.around(change);
      String before = stateOf(grid);

      for (String token : List.of("viewer", "north", "guest")) {
        assertThat(caller.outcome(grid, body, as(token))).as(token + body).isEqualTo(FORBIDDEN);
      }

      assertThat(stateOf(grid)).as(body).isEqualTo(before);
      caller.ok(grid, body, as("owner"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPrefixTokenWorksOnItsOwnKeys(Wrapping wrapping) {
    String grid = GRIDS + "north%2F" + wrapping;

    caller.ok(grid, wrapping.around(CREATE), as("north"));

    assertThat(caller.outcome(grid, wrapping.around(DIG), as("guest"))).isEqualTo(FORBIDDEN);
    for (String token : List.of("viewer", "north", "guest")) {
      assertThat(caller.ok(grid, wrapping.around(SHOW), as(token)).at("/result/rooms").asInt())
          .isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "south",
        "north",
        "North%2Fa",
        "north%252Fa",
        "%2Fnorth%2Fa",
        "%20north%2Fa",
        "%22north%2Fa%22",
        "south%2F..%2Fnorth%2Fa",
        "south;north%2F",
        "north%C0%AFa"
      })
  void aKeyOutsideThePrefixCannotBeReadOrFollowed(String key) {
    caller.ok(GRIDS + key, CREATE, as("owner"));
    int before = jobsSent();

    for (String token : List.of("north", "guest")) {
      assertThat(caller.outcome(GRIDS + key, SHOW, as(token))).isEqualTo(FORBIDDEN);
      assertThat(caller.follow(GRIDS + key, as(token)).refusal()).isEqualTo(FORBIDDEN);
      assertThat(caller.follow("/v1/scoreboard/" + key, as(token)).refusal()).isEqualTo(FORBIDDEN);
    }

    assertThat(jobsSent()).isEqualTo(before);
  }

  @Test
  void dotsAfterThePrefixArePartOfTheKey() {
    caller.ok(GRIDS + "vault", CREATE, as("owner"));
    String before = stateOf(GRIDS + "vault");

    for (String key : List.of("north%2F..%2Fvault", "north%2F/../vault", "north/../vault")) {
      assertThat(caller.outcome(GRIDS + key, "{'op':'delete'}", as("north")))
          .isEqualTo("404 NOT_FOUND");
    }

    assertThat(stateOf(GRIDS + "vault")).isEqualTo(before);
  }

  @Test
  void aReaderFollowsAndRunsJobsThatKeepNoState() throws IOException {
    String grid = GRIDS + "north%2Fstage";
    caller.ok(grid, CREATE, as("north"));

    assertThat(caller.follow(grid).refusal()).isEqualTo("401 UNAUTHORIZED");
    for (String token : List.of("viewer", "guest")) {
      try (EventSource stream = caller.follow(grid, as(token))) {
        assertThat(stream.next().get("op").asString()).isEqualTo("snapshot");
      }
      caller.ok("/v1/dice", "{'route':'X'}", as(token));
    }
  }

  /** It would lift the version of every new key in a partition. */
  @ParameterizedTest
  @EnumSource
  void aRestoreWithNoKeyNeedsATokenForEveryKey(Wrapping wrapping) {
    for (String token : List.of("viewer", "north", "guest")) {
      for (String request : List.of(LIFT, RESTORE)) {
        assertThat(caller.outcome("/v1/wallgrid", wrapping.around(request), as(token)))
            .isEqualTo(FORBIDDEN);
      }
    }

    assertThat(
            caller
                .ok("/v1/wallgrid", wrapping.around(LIFT), as("owner"))
                .get("result")
                .has("lifted"))
        .isTrue();
  }

  @Test
  void aReaderNeitherGetsNorSpoilsAWritersReceipt() {
    String grid = GRIDS + "receipts";
    caller.ok(grid, CREATE, as("owner", "Idempotency-Key", "used"));

    for (String token : List.of("viewer", "north")) {
      assertThat(caller.outcome(grid, CREATE, as(token, "Idempotency-Key", "used")))
          .isEqualTo(FORBIDDEN);
      assertThat(caller.outcome(grid, DIG, as(token, "Idempotency-Key", "next")))
          .isEqualTo(FORBIDDEN);
    }

    var dug = caller.post(grid, Json.quoted(DIG), as("owner", "Idempotency-Key", "next"));
    assertThat(dug.body()).contains("\"changed\":true");
    assertThat(dug.headers().firstValue("Idempotent-Replayed")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aReaderMayRunAUsersJobOnlyIfItChangesNothing(Wrapping wrapping) {
    String key = "/v1/scoreboard/" + wrapping;
    String look = wrapping.around("{'player':'north','points':0}");
    assertThat(caller.outcome(key, look, as("viewer"))).as("it makes the key").isEqualTo(FORBIDDEN);
    caller.ok(key, "{'player':'north','points':5}", as("owner"));
    JsonNode before = caller.ok(key, look, as("owner"));

    for (String change :
        List.of(
            "{'player':'north','points':1}",
            "{'player':'south','points':0}",
            "{'player':'north','points':0,'twist':'quit'}",
            "{'op':'puzzleq.delete'}",
            "{'op':'puzzleq.restore','state':{'points':{'south':1}}}")) {
      String[] headers = as("viewer", "Idempotency-Key", UUID.randomUUID().toString());
      assertThat(caller.outcome(key, wrapping.around(change), headers))
          .as(change)
          .isEqualTo(FORBIDDEN);
    }

    assertThat(caller.ok(key, look, as("viewer"))).isEqualTo(before);
    assertThat(caller.outcome(key, look, as("north"))).isEqualTo(FORBIDDEN);
  }

  @Test
  void aReadOnlyJobStaysSoWhenItIsForwardedToItsHome() {
    String requests = KAFKA.topics.requests("wallgrid");
    caller.ok(GRIDS + "far", CREATE, as("owner"));
    String before = stateOf(GRIDS + "far");
    int partitions = KAFKA.ends(requests).size();

    for (int partition = 0; partition < partitions; partition++) {
      var job = KAFKA.job("wallgrid", partition, "far", DIG);
      // More than a copy keeps of the headers that mean nothing to a worker.
      for (int size = 32 * 1024; size > 0; size /= 2) {
        job.headers().add("x", new byte[size]).add("x", new byte[size]);
      }
      job.headers().add(HeaderNames.READ_ONLY, partition % 2 == 0 ? new byte[0] : null);
      assertThat(KAFKA.ask(job).at("/error/code").asString()).isEqualTo("FORBIDDEN");
    }

    assertThat(stateOf(GRIDS + "far")).isEqualTo(before);
    assertThat(KAFKA.tail(requests).all())
        .filteredOn(job -> Deployment.header(job, "puzzleq_source") != null)
        .hasSize(partitions - 1);
  }
}
