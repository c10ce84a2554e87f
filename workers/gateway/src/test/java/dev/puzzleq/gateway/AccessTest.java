package dev.puzzleq.gateway;

import static dev.puzzleq.gateway.Rig.ROLL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
    var access =
        new Access(new GatewaySettings(everywhere, List.of(), List.of(), Duration.ZERO, 1));

    assertThatCode(() -> access.refuseWebPages(HttpFields.EMPTY, "gateway"))
        .doesNotThrowAnyException();
    assertThatThrownBy(() -> access.refuseWebPages(HttpFields.build().add("Origin", "null"), "a"))
        .hasMessageContaining("Origin");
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
