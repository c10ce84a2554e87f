package dev.puzzleq.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.testing.Cases;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import dev.puzzleq.testing.Workers;
import java.io.IOException;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** {@code puzzleq gateway} in a 256 MB heap, with a real broker and workers. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GatewayIT {
  private static final Deployment KAFKA = new Deployment();
  private static final long TIMEOUT_SECONDS = 180;

  private static Program gateway;
  private static Workers workers;
  private static Caller caller;

  @BeforeAll
  static void start() {
    String[] command = KAFKA.arguments("gateway", "--http-port=0", "--timeout=" + TIMEOUT_SECONDS);
    gateway = KAFKA.closing(Program.start(command));
    workers = KAFKA.startWorkers();
    caller = new Caller(gateway);
    Wait.until("the gateway is ready", () -> caller.get("/health/ready").statusCode() == 200);
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"wallgrid", "saper", "diagonals", "dice", "ninja", "grading"})
  void realRepliesMatchTheDocument(String file) throws IOException {
    List<JsonNode> cases =
        Cases.in(file).stream()
            .filter(test -> test.has("request"))
            .limit(file.equals("grading") ? 50 : 10)
            .toList();

    assertThat(cases).isNotEmpty();
    for (JsonNode test : cases) {
      String key = test.has("key") ? "/" + test.get("key").asString() : "";
      String path = "/v1/" + test.get("puzzle").asString() + key;
      var response = caller.post(path, test.get("request").toString());

      assertThat(response.statusCode() == 200).as(response.body()).isEqualTo(test.has("result"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /v1/dice            | {'route':             | 400 MALFORMED_JSON
          /v1/wallgrid        | {'op':'count'}        | 400 KEY_REQUIRED
          /v1/wallgrid/absent | {'op':'count'}        | 404 NOT_FOUND
          /v1/wallgrid/twice  | {'op':'create','n':5} | 200
          /v1/wallgrid/twice  | {'op':'create','n':5} | 409 ALREADY_EXISTS
          /v1/dice            | {'input':'1 Z'}       | 422 INVALID_REQUEST
          """)
  void aWorkersErrorHasItsStatus(String path, String request, String outcome) {
    assertThat(caller.outcome(path, request)).isEqualTo(outcome);
  }

  @Test
  void aChangeWithAStaleVersionIs409AndToldThePresentOne() {
    String grid = "/v1/wallgrid/contested";
    String created = caller.post(grid, Json.quoted("{'op':'create','n':5}")).body();
    long version = Json.parse(created).required("version").asLong();
    String dig = "{'op':'remove','x':2,'y':2,'ifVersion':" + version + "}";

    assertThat(caller.outcome(grid, dig)).isEqualTo("200");
    assertThat(caller.outcome(grid, dig)).isEqualTo("409 VERSION_CONFLICT");
    assertThat(Json.parse(caller.post(grid, Json.quoted(dig)).body()).at("/error/version").asLong())
        .isEqualTo(version + 1);
  }

  /** W3C allows 32 members, each with a value of up to 256 characters. */
  @ParameterizedTest
  @ValueSource(ints = {5, 32})
  void aLongTracestateLetsTheJobRun(int members) {
    String state =
        IntStream.range(0, members)
            .mapToObj(i -> "vendor" + i + "=" + "v".repeat(256))
            .collect(Collectors.joining(","));

    assertThat(caller.outcome("/v1/dice", "{'route':'X'}", "tracestate", state)).isEqualTo("200");
  }

  @Test
  void aKeyOrABodyOverItsLimitIs413() {
    assertThat(caller.outcome("/v1/wallgrid/" + "k".repeat(1025), "{'op':'count'}"))
        .isEqualTo("413 LIMIT_EXCEEDED");
    assertThat(caller.outcome("/v1/dice", " ".repeat(5_000_000))).isEqualTo("413 LIMIT_EXCEEDED");
  }

  @Test
  void aChangeThatIsSentAgainWithItsKeyRunsOnce() {
    String grid = "/v1/wallgrid/tower";
    String create = Json.quoted("{'op':'create','n':5,'replace':true}");
    var first = caller.post(grid, create, "Idempotency-Key", "k");
    assertThat(caller.outcome(grid, "{'op':'remove','x':2,'y':2}")).isEqualTo("200");

    var again = caller.post(grid, create, "Idempotency-Key", "\"k\"");

    assertThat(again.body()).isEqualTo(first.body());
    assertThat(first.headers().firstValue("Idempotent-Replayed")).isEmpty();
    assertThat(again.headers().firstValue("Idempotent-Replayed")).hasValue("true");
    assertThat(caller.post(grid, Json.quoted("{'op':'count'}")).body()).contains("\"rooms\":1");
    assertThat(caller.outcome(grid, "{'op':'delete'}", "Idempotency-Key", "k"))
        .isEqualTo("422 IDEMPOTENCY_KEY_REUSED");
  }

  @Test
  void theJobHasTheKeyTheTraceAndTheTimeoutAsItsDeadline() {
    long before = System.currentTimeMillis();
    caller.outcome("/v1/dice/a%2F%C5%BC", "{'route':'X'}", "traceparent", "00-a-b-01");
    long after = System.currentTimeMillis();

    var job =
        KAFKA
            .tail(KAFKA.topics.requests("dice"))
            .awaitRecord(sent -> Arrays.equals(sent.key(), "a/ż".getBytes(UTF_8)));

    assertThat(Deployment.header(job, "traceparent")).asString().isEqualTo("00-a-b-01");
    long deadline = Long.parseLong(new String(Deployment.header(job, HeaderNames.DEADLINE), UTF_8));
    assertThat(deadline - TIMEOUT_SECONDS * 1000).isBetween(before, after);
    assertThat(caller.get("/metrics").body())
        .contains("puzzleq_gateway_call_seconds_count{puzzle=\"dice\",status=\"200\"}");
  }

  /** It runs last, because it ends the gateway. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aThousandCallsInFlightAreAllAnsweredAfterSigterm() {
    workers.close();
    var calls =
        IntStream.range(0, 1000)
            .mapToObj(id -> Json.quoted("{'id':" + id + ",'route':'X'}").getBytes(UTF_8))
            .map(request -> caller.start("/v1/dice", request, BodyHandlers.ofString()))
            .toList();
    Wait.until("all are in flight", () -> caller.metric("puzzleq_gateway_in_flight") == 1000);
    assertThat(caller.outcome("/v1/dice", "{'route':'X'}")).isEqualTo("503 UNAVAILABLE");
    assertThat(caller.metric("jvm_threads_peak_threads")).isBetween(1L, 60L);

    gateway.signal("TERM");
    gateway.awaitLog("stopping; 1000 calls are in flight");
    KAFKA.startWorkers();

    for (int id = 0; id < calls.size(); id++) {
      assertThat(calls.get(id).join().body()).contains("\"id\":" + id + ",", "\"status\":\"ok\"");
    }
    assertThat(gateway.finish().status()).isZero();
  }
}
