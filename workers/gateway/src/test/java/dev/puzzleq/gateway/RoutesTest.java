package dev.puzzleq.gateway;

import static dev.puzzleq.gateway.FakeJobs.ROLLED;
import static dev.puzzleq.gateway.Rig.ROLL;
import static dev.puzzleq.gateway.Rig.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.gateway.Wire.Answer;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesTest {
  @AutoClose private final Rig rig = new Rig();

  RoutesTest() throws IOException {}

  private static String error(String code) {
    return """
        {"id":7,"puzzle":"dice","status":"error","error":{"code":"%s","message":"why",\
        "source":{"topic":"t","partition":0,"offset":1}}}"""
        .formatted(code);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Type: application/x-www-form-urlencoded",
        "Content-Type: text/plain; charset=nonsense",
        "Content-Encoding: identity"
      })
  void theBodyIsTheRequestWhateverItsType(String header) throws Exception {
    FakeJobs.Job job = rig.roll("/v1/dice", header);

    assertThat(job.puzzle).isEqualTo("dice");
    assertThat(job.request).isEqualTo(ROLL);
    assertThat(job.key).isNull();
    assertThat(job.headers).isEmpty();
    assertThat(rig.counted()).containsExactly("dice 200");
  }

  @ParameterizedTest
  @CsvSource({
    "tower, tower",
    "tower?x=1, tower",
    "a%2Fb%20c, a/b c",
    "a+b;c, a+b;c",
    "%25%32%35, %25",
    "%2E%2E, ..",
    "a%5Cb%0Ac, 'a\\b\nc'",
    "wie%C5%BCa, wieża",
    "wieża, wieża"
  })
  void theKeyIsPercentDecodedOnce(String sent, String key) throws Exception {
    assertThat(rig.roll("/v1/dice/" + sent).key).isEqualTo(key.getBytes(UTF_8));
  }

  @Test
  void aKeyNeedNotBeText() throws Exception {
    assertThat(rig.roll("/v1/dice/%FF%01").key).containsExactly(0xFF, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "/v1/chess, 404 NOT_FOUND, use one of wallgrid",
    "/v1, 404 NOT_FOUND, use one of wallgrid",
    "/dice, 404 NOT_FOUND, /v1/PUZZLE",
    "/v1/dice/a/b, 404 NOT_FOUND, %2F",
    "/v1/dice/100%, 400 BAD_REQUEST, percent-encoded",
    "/v1/dice/%u0041, 400 BAD_REQUEST, percent-encoded",
    "/v1/dice/a%00, 400 BAD_REQUEST, %00",
    "/v1/dice/a b, 400 BAD_REQUEST, percent-encoded"
  })
  void aWrongPathIsExplained(String path, String outcome, String advice) throws IOException {
    assertThat(rig.refusal(rig.post(path, ROLL), outcome).message()).contains(advice);
  }

  @Test
  void onlyPostSendsAJob() throws IOException {
    Answer answer = rig.refusal(rig.open(head("GET /v1/dice")), "405 METHOD_NOT_ALLOWED");

    assertThat(answer.headers()).containsEntry("Allow", "POST");
  }

  @ParameterizedTest
  @CsvSource({
    "MALFORMED_JSON, 400",
    "NOT_FOUND, 404",
    "ALREADY_EXISTS, 409",
    "VERSION_CONFLICT, 409",
    "LIMIT_EXCEEDED, 413",
    "INVALID_REQUEST, 422",
    "INTERNAL, 500",
    "A_LATER_WORKERS_CODE, 500",
    "CAPACITY_EXCEEDED, 507"
  })
  void anErrorReplyIsPassedOnWithItsStatus(String code, int status) throws Exception {
    Wire call = rig.post("/v1/dice", ROLL);
    rig.jobs.next().answer(error(code));

    Answer answer = rig.read(call);

    assertThat(answer.status()).isEqualTo(status);
    assertThat(answer.body()).isEqualTo(error(code));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          route=3X-Y&id=7                       | the body is a form
          %7B%22route%22%3A%22X%22%7D=          | the body is a form
          --a1 Content-Disposition: form-data;  | the body is a form
          {route:3X-Y}                          | a shell may have removed them
          '{route:3X-Y}'                        | a shell may have removed them
          { op: create, n: 5 }                  | a shell may have removed them
          op:create                             | a shell may have removed them
          {'route':'X'}                         | single quotes
          '{"route":"X"}'                       | single quotes
          {"route":"a=b                         | the request is cut short
          ``                                    | the request is empty
          """)
  void aBodyThatIsNotJsonIsExplainedInHttpsTerms(String body, String cause) throws Exception {
    Wire call = rig.post("/v1/dice", body);
    Rejection fault =
        catchThrowableOfType(Rejection.class, JsonIn.read(body.getBytes(UTF_8))::root);
    byte[] reply = Envelope.error(null, "dice", fault.toError(new JobError.Source("t", 0, 1)));
    rig.jobs.next().answer(new String(reply, UTF_8));

    Answer answer = rig.read(call);
    assertThat(answer.outcome()).isEqualTo("400 MALFORMED_JSON");
    assertThat(answer.message()).contains(cause).doesNotContain("the value");
    assertThat(answer.json().at("/error/source/offset").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "KEY_REQUIRED, send it as the record's key, 400, POST it to /v1/dice/NAME",
    "IDEMPOTENCY_KEY_REUSED, the same puzzleq_idempotency-key, 422, the same Idempotency-Key"
  })
  void kafkasTermsBecomeHttps(String code, String said, int status, String told) throws Exception {
    Wire call = rig.post("/v1/dice", ROLL);
    rig.jobs.next().answer(error(code).replace("why", said));

    Answer answer = rig.read(call);
    assertThat(answer.outcome()).isEqualTo(status + " " + code);
    assertThat(answer.message()).contains(told).doesNotContain(said);
    assertThat(answer.json().get("id").asInt()).isEqualTo(7);
    assertThat(answer.json().at("/error/source/offset").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "gzip, 100000, gzip",
    "'br, GZIP;q=0.5', 100000, gzip",
    "*, 100000, gzip",
    "gzip, 0,",
    "gzip;q=0, 100000,",
    "'*, gzip;q=0', 100000,",
    "br, 100000,"
  })
  void aLargeReplyIsGzippedForACallerWhoAsks(String accepted, int padding, String encoding)
      throws Exception {
    String reply = ROLLED + " ".repeat(padding);
    Wire call = rig.post("/v1/dice", ROLL, "Accept-Encoding: " + accepted);
    rig.jobs.next().answer(reply);

    Answer answer = rig.read(call);
    assertThat(answer.headers().get("Content-Encoding")).isEqualTo(encoding);
    assertThat(answer.headers().get("Vary"))
        .isEqualTo(padding > 0 ? "Origin, Accept-Encoding" : "Origin");
    assertThat(answer.body()).isEqualTo(reply);
  }

  @ParameterizedTest
  @CsvSource({
    "Idempotency-Key: k, 409, read the state before",
    "X-Idempotency-Key: k, 409, read the state before",
    "baggage: a=1, 504, send it again"
  })
  void aLateJobIsToBeSentAgainOnlyIfItHadNoKey(String header, int status, String advice)
      throws Exception {
    Wire late = rig.post("/v1/dice", "{\"id\":7}", header);
    rig.jobs.next().answer(error("DEADLINE_EXCEEDED").replace("why", "late; set a later deadline"));

    Answer answer = rig.read(late);

    assertThat(answer.outcome()).isEqualTo(status + " DEADLINE_EXCEEDED");
    assertThat(answer.message())
        .startsWith("the job was not run, ")
        .contains(advice)
        .doesNotContain("safe", "later deadline");
    assertThat(answer.json().get("id").asInt()).isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource({"route, 7", "unknown, 8"})
  void aRefusalHasTheIdThatTheWorkerWouldRead(String field, int id) throws Exception {
    Wire call =
        rig.post(
            "/v1/dice",
            "{'id':7,'%s':'X','schema':null,'payload':{'id':8}}"
                .formatted(field)
                .replace('\'', '"'));
    rig.jobs.next().reply.completeExceptionally(Refusal.noReply("no worker"));

    assertThat(rig.read(call).json().get("id").asInt()).isEqualTo(id);
  }

  @Test
  void aFieldOfTheBodyThatStartsWithIfIsLeftToTheWorker() throws Exception {
    String body = "{\"iframe\":\"a\"}";
    Wire call = rig.post("/v1/dice/if-only", body);

    assertThat(rig.jobs.next().answer(FakeJobs.ROLLED).request).isEqualTo(body);
    assertThat(rig.read(call).status()).isEqualTo(200);
  }

  @Test
  void noReplyKeepsTheIdAndAdvisesCallersWithAKeyAndWithout() throws Exception {
    Wire silent = rig.post("/v1/dice", "{\"id\":7}");
    rig.jobs.next().reply.completeExceptionally(Refusal.noReply("no worker"));

    Answer answer = rig.read(silent);

    assertThat(answer.outcome()).isEqualTo("504 NO_REPLY");
    assertThat(answer.json().get("id").asInt()).isEqualTo(7);
    assertThat(answer.message())
        .contains("may have run", "idempotency window", "read the state", "no worker")
        .doesNotContain("safe");
    assertThat(rig.gateway.callsInFlight()).isZero();
    assertThat(rig.get("/openapi.json").body()).doesNotContain("is safe", "puzzleq_idempotency");
  }

  @Test
  void onlyAReplayIsMarkedAsOne() throws Exception {
    for (boolean replayed : List.of(true, false)) {
      Wire call = rig.post("/v1/dice", ROLL);
      rig.jobs.next().reply.complete(new Reply<>(ROLLED.getBytes(UTF_8), replayed));

      assertThat(rig.read(call).headers().get("Idempotent-Replayed"))
          .isEqualTo(replayed ? "true" : null);
    }
  }

  @ParameterizedTest
  @CsvSource({"k-1, k-1", "\"k-1\", k-1", "\"a\\\"b\\\\\", a\"b\\", "'a,b', 'a,b'", "żółw, żółw"})
  void theIdempotencyKeyMayBeBareOrQuoted(String sent, String key) throws Exception {
    assertThat(rig.roll("/v1/dice", "idempotency-key: " + sent).headers)
        .containsOnlyKeys(HeaderNames.IDEMPOTENCY_KEY)
        .containsEntry(HeaderNames.IDEMPOTENCY_KEY, key.getBytes(UTF_8));
  }

  @Test
  void aBadIdempotencyKeyIsRefusedByName() throws Exception {
    for (String key : List.of("", "\"\"", "\"open", "k".repeat(256))) {
      Wire call = rig.post("/v1/dice", ROLL, "Idempotency-Key: " + key);

      assertThat(rig.refusal(call, "422 INVALID_REQUEST").message()).contains("Idempotency-Key");
    }
    assertThat(rig.roll("/v1/dice", "Idempotency-Key: " + "k".repeat(255)).headers).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"Idempotency-Key", "X-Idempotency-Key"})
  void eachNameOfTheIdempotencyKeyMeansTheSame(String name) throws Exception {
    assertThat(rig.roll("/v1/dice", name + ": k").headers)
        .containsOnlyKeys(HeaderNames.IDEMPOTENCY_KEY)
        .containsEntry(HeaderNames.IDEMPOTENCY_KEY, "k".getBytes(UTF_8));
    assertThat(rig.roll("/v1/dice", name + ": \"k\"", "Idempotency-Key: k").headers).hasSize(1);

    Wire empty = rig.post("/v1/dice", ROLL, name + ": ");
    assertThat(rig.refusal(empty, "422 INVALID_REQUEST").message()).contains(name);
    Wire two = rig.post("/v1/dice", ROLL, "Idempotency-Key: a", name + ": b");
    assertThat(rig.refusal(two, "400 BAD_REQUEST").message()).contains(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "puzzleq_idempotency-key",
        "Idempotency_Key",
        "X_IDEMPOTENCY_KEY",
        "X-Idempotency_Key",
        "HTTP_IDEMPOTENCY_KEY",
        "puzzleq-idempotency-key",
        "IdempotencyKey"
      })
  void anotherSpellingOfTheIdempotencyKeyIsRefused(String name) throws Exception {
    Wire call = rig.post("/v1/dice", ROLL, name + ": k");
    rig.answerAnyJobOf(call);

    assertThat(rig.refusal(call, "400 BAD_REQUEST").message()).contains(name, "Idempotency-Key");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "If-Version: 7",
        "Expected-Version: 7",
        "If-Match: \"7\"",
        "If-None-Match: *",
        "If-Unmodified-Since: Tue, 01 Jan 2030 00:00:00 GMT"
      })
  void aConditionInAHeaderIsRefusedRatherThanDropped(String header) throws Exception {
    Wire call = rig.post("/v1/dice", ROLL, header);
    rig.answerAnyJobOf(call);

    assertThat(rig.refusal(call, "400 BAD_REQUEST").message())
        .contains(header.substring(0, header.indexOf(':')), "ifVersion");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ifVersion=7",
        "a=1&if_version=7",
        "IF-VERSION",
        "ifVerson=7",
        "a&expected_version=7",
        "%69fVersion=7"
      })
  void aConditionInTheQueryIsRefusedRatherThanDropped(String query) throws Exception {
    Wire call = rig.post("/v1/dice/tower?" + query, ROLL);
    rig.answerAnyJobOf(call);

    assertThat(rig.refusal(call, "400 BAD_REQUEST").message()).contains("query", "ifVersion");
  }

  @Test
  void whatIsNoConditionOnAChangeIsSkipped() throws Exception {
    rig.roll("/v1/dice?diff=if&&=&%zz", "If-Modified-Since: 0", "If-Range: \"a\"");
  }

  @Test
  void traceHeadersArePassedOnAndNoOthers() throws Exception {
    FakeJobs.Job job =
        rig.roll(
            "/v1/dice",
            "Traceparent: 00-a-b-01",
            "tracestate: a=1",
            "tracestate: b=2",
            "baggage: user=7",
            "kafka_replyTopic: elsewhere",
            "Authorization: Bearer secret");

    assertThat(job.headers)
        .hasSize(3)
        .containsEntry("traceparent", "00-a-b-01".getBytes(UTF_8))
        .containsEntry("tracestate", "a=1,b=2".getBytes(UTF_8))
        .containsEntry("baggage", "user=7".getBytes(UTF_8));
  }

  @Test
  void aBodyMayFillTheLimit() throws Exception {
    String body = "0123456789".repeat(Limits.VALUE_BYTES / 10);
    Wire call = rig.post("/v1/dice", body);

    assertThat(rig.jobs.next().answer(ROLLED).request).isEqualTo(body);
    assertThat(rig.read(call).status()).isEqualTo(200);
  }

  @Test
  void aBodyOverTheLimitIsRefusedBeforeItEnds() throws IOException {
    int size = Limits.VALUE_BYTES + 1;
    Wire announced = rig.open(head("POST /v1/dice", "Content-Length: " + size));
    Wire chunked =
        rig.open(head("POST /v1/dice", "Transfer-Encoding: chunked"))
            .send(Integer.toHexString(2 * size) + "\r\n" + " ".repeat(size));

    for (Wire call : List.of(announced, chunked)) {
      assertThat(rig.refusal(call, "413 LIMIT_EXCEEDED").headers())
          .containsEntry("Connection", "close");
    }
  }

  @Test
  void aCallerThatReadsOnlyAfterSendingAHugeBodyStillGetsTheRefusal() throws IOException {
    rig.refusal(rig.post("/v1/dice", " ".repeat(20_000_000)), "413 LIMIT_EXCEEDED");
  }

  @Test
  void aCallerThatAsksIsRefusedInsteadOfBeingToldToContinue() throws IOException {
    Wire call = rig.open(head("POST /v1/dice", "Expect: 100-continue", "Content-Length: 2000000"));

    rig.refusal(call, "413 LIMIT_EXCEEDED");
    assertThatThrownBy(call::read).isInstanceOf(EOFException.class);
  }

  @Test
  void theConnectionOutlivesTheRefusalOfASmallCall() throws Exception {
    Wire call = rig.post("/v1/chess", ROLL);
    rig.refusal(call, "404 NOT_FOUND");

    assertThat(call.send(head("GET /health/live")).read().status()).isEqualTo(200);
  }

  @Test
  void aCallerThatAsksIsToldToContinue() throws Exception {
    Wire call =
        rig.open(head("POST /v1/dice", "Expect: 100-continue", "Transfer-Encoding: chunked"));

    assertThat(call.read().status()).isEqualTo(100);
    call.send("1\r\n{\r\n1\r\n}\r\n0\r\n\r\n");
    assertThat(rig.jobs.next().answer(ROLLED).request).isEqualTo("{}");
    assertThat(rig.read(call).status()).isEqualTo(200);
  }

  @Test
  void faultyHttpGetsAnErrorInTheReplysShape() throws IOException {
    String chunked = head("POST /v1/dice", "Transfer-Encoding: chunked");
    String cutShort = head("POST /v1/dice", "Content-Length: 99") + ROLL;

    rig.refusal(rig.open(chunked + "nonsense\r\n"), "400 BAD_REQUEST");
    rig.refusal(rig.open(cutShort).endOutput(), "400 BAD_REQUEST");
    rig.refusal(rig.post("/v1/dice", ROLL, "Content-Encoding: gzip"), "415 BAD_REQUEST");
    rig.refusal(rig.post("/v1/dice", ROLL, "X: " + "x".repeat(20_000)), "431 LIMIT_EXCEEDED");
    rig.refusal(rig.post("/v1/dice/" + "k".repeat(20_000), ROLL), "414 LIMIT_EXCEEDED");
  }

  @Test
  void healthMetricsAndTheDocumentAreServed() throws Exception {
    rig.roll("/v1/dice");

    assertThat(rig.get("/metrics").body())
        .contains(
            "puzzleq_gateway_call_seconds_count{puzzle=\"dice\",status=\"200\"} 1",
            "puzzleq_gateway_in_flight 0.0",
            "puzzleq_gateway_ready 1.0");
    assertThat(rig.get("/openapi.json").json().get("openapi").asString()).startsWith("3.1");
    assertThat(rig.get("/health/ready").status()).isEqualTo(200);
    rig.jobs.ready = false;
    assertThat(rig.get("/health/ready").status()).isEqualTo(503);
    assertThat(rig.get("/health/live").status()).isEqualTo(200);
  }
}
