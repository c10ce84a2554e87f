package dev.puzzleq.gateway;

import static dev.puzzleq.gateway.Rig.ROLL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.gateway.Wire.Answer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.http.HttpFields;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Origin: https://page.example",
        "Origin: http://localhost:3000",
        "Origin: null",
        "Host: page.example:8080",
        "Host: localhost.page.example",
        "Host: 127.0.0.1.page.example"
      })
  void withoutTokensAWebPageIsRefused(String header) throws IOException {
    try (var rig = new Rig()) {
      Answer answer = rig.refusal(rig.post("/v1/dice", ROLL, header), "403 FORBIDDEN");

      assertThat(answer.message()).contains(header.substring(0, header.indexOf(':')));
      assertThat(rig.get("/metrics", header).status()).isEqualTo(403);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"LOCALHOST:8080", "api.localhost", "127.0.0.1:1", "[::1]:8080"})
  void aLocalHostIsAccepted(String host) throws Exception {
    try (var rig = new Rig()) {
      assertThat(rig.roll("/v1/dice", "Host: " + host).request).isEqualTo(ROLL);
    }
  }

  @Test
  void offLoopbackAnyHostIsAcceptedButNoOrigin() {
    var everywhere = new InetSocketAddress(8080); // never bound
    var browsers =
        new Browsers(
            new GatewaySettings(everywhere, List.of(), List.of(), List.of(), Duration.ZERO, 1));

    assertThatCode(() -> browsers.refuseStrangers(HttpFields.EMPTY, "gateway.example"))
        .doesNotThrowAnyException();
    for (String origin : List.of("null", "http://page.example")) {
      HttpFields headers = HttpFields.build().add("Origin", origin).add("Host", "page.example");
      assertThatThrownBy(() -> browsers.refuseStrangers(headers, "page.example"))
          .hasMessageContaining("Origin");
    }
    // A page that has pointed its domain here sends no Origin with a GET.
    assertThatThrownBy(() -> browsers.refuseStrangersStream(HttpFields.EMPTY, "page.example"))
        .hasMessageContaining("Host");
    for (String host :
        List.of("gateway", "10.0.0.7", "[fd00::7]", "puzzleq.games.svc.cluster.local")) {
      browsers.refuseStrangersStream(HttpFields.EMPTY, host);
    }
  }

  @Test
  void theGatewaysOwnPageMayCallUnderALoopbackName() throws Exception {
    try (var rig = new Rig()) {
      rig.roll("/v1/dice", "Host: localhost:8080", "Origin: http://localhost:8080");
      rig.refusal(
          rig.post("/v1/dice", ROLL, "Host: localhost:8080", "Origin: http://localhost:8081"),
          "403 FORBIDDEN");
      rig.refusal(
          rig.post("/v1/dice", ROLL, "Host: page.example", "Origin: http://page.example"),
          "403 FORBIDDEN");
      assertThat(rig.get("/v1/wallgrid/a/events", "Sec-Fetch-Site: cross-site").status())
          .isEqualTo(403);
      assertThat(rig.jobs.followers).isEmpty();
    }
  }

  @Test
  void anAllowedOriginGetsCorsAndItsPreflightNeedsNoToken() throws Exception {
    String asks = "Access-Control-Request-Method: POST";
    try (var rig = new Rig("first")) {
      Answer preflight =
          rig.open(Rig.head("OPTIONS /v1/dice", "Origin: " + Rig.ALLOWED, asks)).read();
      assertThat(preflight.status()).isEqualTo(204);
      assertThat(preflight.headers())
          .containsEntry("Access-Control-Allow-Origin", Rig.ALLOWED)
          .doesNotContainKey("Access-Control-Allow-Credentials");
      assertThat(preflight.headers().get("Access-Control-Allow-Headers"))
          .contains("Authorization", "Idempotency-Key", "Last-Event-ID");

      Answer refused =
          rig.refusal(rig.post("/v1/dice", ROLL, "Origin: " + Rig.ALLOWED), "401 UNAUTHORIZED");
      assertThat(refused.headers().get("Access-Control-Expose-Headers"))
          .contains("Idempotent-Replayed", "Retry-After");

      for (String other :
          List.of(
              "https://game.example.test", "https://gameXexample", "http://game.example", "null")) {
        Answer answer = rig.open(Rig.head("OPTIONS /v1/dice", "Origin: " + other, asks)).read();
        assertThat(answer.status()).isEqualTo(401);
        assertThat(answer.headers()).doesNotContainKey("Access-Control-Allow-Origin");
      }
    }
  }

  @Test
  void aJobIsReadOnlyUnlessItsTokenMayWriteItsKey() throws Exception {
    try (var rig = new Rig("all", "eye read", "red write red/", "red read")) {
      for (String call : List.of("all ", "all /a", "red /red%2F1", "red /%72ed%2f")) {
        assertThat(jobOf(rig, call).headers).as(call).doesNotContainKey(HeaderNames.READ_ONLY);
      }
      for (String call : List.of("eye ", "eye /a", "red ", "red /blue", "red /red")) {
        assertThat(jobOf(rig, call).headers).as(call).containsKey(HeaderNames.READ_ONLY);
      }
    }
  }

  private static FakeJobs.Job jobOf(Rig rig, String tokenAndKey) throws Exception {
    String[] parts = tokenAndKey.split(" ", 2);
    return rig.roll("/v1/dice" + parts[1], "Authorization: Bearer " + parts[0]);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"blue", "red", "Red-1", "%20red-1", "blue;red-", "%2572ed-1", "blue?red-"})
  void aPrefixTokenReachesNoOtherKey(String key) throws IOException {
    try (var rig = new Rig("red write red-")) {
      String token = "Authorization: Bearer red";
      rig.refusal(rig.post("/v1/dice/" + key, ROLL, token), "403 FORBIDDEN");
      assertThat(rig.get("/v1/wallgrid/" + key + "/events", token).status()).isEqualTo(403);
      assertThat(rig.jobs.followers).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Accept: */*",
        "Authorization: first",
        "Authorization: Basic first",
        "Authorization: Bearer",
        "Authorization: Bearer firs",
        "Authorization: Bearer FIRST",
        "Authorization: Bearer first second"
      })
  void withTokensACallWithoutOneLearnsNothing(String header) throws IOException {
    try (var rig = new Rig("first", "second")) {
      for (String path : List.of("/v1/dice", "/v1/chess")) {
        Answer answer = rig.refusal(rig.post(path, ROLL, header), "401 UNAUTHORIZED");

        assertThat(answer.headers()).containsEntry("WWW-Authenticate", "Bearer realm=\"puzzleq\"");
        assertThat(answer.body()).doesNotContain("first");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"//v1/dice", "/%761/dice", "/x/../v1/dice", "/v1;a/dice", "/V1/dice"})
  void noOtherSpellingOfThePathSendsAJob(String path) throws IOException {
    try (var rig = new Rig("first")) {
      rig.refusal(rig.post(path, ROLL), "404 NOT_FOUND");
    }
  }

  @Test
  void anyTokenOpensV1FromAnywhereAndTheOtherRoutesNeedNone() throws Exception {
    try (var rig = new Rig("first", "second")) {
      rig.roll("/v1/dice", "Authorization: Bearer first");
      rig.roll("/v1/dice", "authorization: bearer second", "Origin: null", "Host: api.example");

      assertThat(rig.get("/health/live").status()).isEqualTo(200);
      assertThat(rig.get("/openapi.json").json().at("/security/0").has("token")).isTrue();
    }
  }
}
