package dev.puzzleq.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.gateway.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.Awaitility;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server as a worker runs it, with the health routes alone. */
class WebServerTest {
  private static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final String GET = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";

  private final AtomicBoolean live = new AtomicBoolean(true);
  private final AtomicBoolean ready = new AtomicBoolean();
  private final HealthRoutes routes = new HealthRoutes(live::get, ready::get, () -> "jobs 1\n");

  @AutoClose private final WebServer server = WebServer.listen(ANY_PORT, routes);

  WebServerTest() throws IOException {}

  private String get(String path) throws IOException {
    try (var wire = new Wire(server.port())) {
      Wire.Answer answer = wire.send("GET " + path + " HTTP/1.0\r\n\r\n").read();
      return answer.status() + " " + answer.body().strip();
    }
  }

  @Test
  void theRoutesFollowTheWorker() throws IOException {
    assertThat(get("/health/live")).isEqualTo("200 live");
    assertThat(get("/health/ready")).isEqualTo("503 not ready");
    live.set(false);
    ready.set(true);
    assertThat(get("/health/live")).isEqualTo("503 not live");
    assertThat(get("/health/ready?from=probe")).isEqualTo("200 ready");
    assertThat(get("/metrics")).isEqualTo("200 jobs 1");
    assertThat(get("/")).startsWith("404 try /health/live");
  }

  /** A server that had to drop the half-sent requests to find a thread could not finish them. */
  @ParameterizedTest
  @ValueSource(ints = {4, 100})
  void livenessIsAnsweredWhileHalfSentRequestsStillWait(int count) throws IOException {
    var halfSent = new ArrayList<Wire>();
    for (int i = 0; i < count; i++) {
      halfSent.add(new Wire(server.port()).send("GET /metrics HTTP/1.1\r\nHost: local"));
    }

    assertThat(get("/health/live")).isEqualTo("200 live");

    for (Wire wire : halfSent) {
      try (wire) {
        assertThat(wire.send("host\r\n\r\n").read().status()).isEqualTo(200);
      }
    }
  }

  /** A load balancer that finds an idle connection closed under it answers 502. */
  @Test
  void anIdleConnectionOutlastsALoadBalancersTenMinutesAndAStalledCallDoesNot() throws IOException {
    var connection = new CompletableFuture<CallerEndPoint>();
    Request.Handler tell =
        (request, response, done) -> {
          connection.complete(CallerEndPoint.of(request));
          Content.Sink.write(response, true, "" + connection.join().getIdleTimeout(), done);
          return true;
        };
    try (var telling = WebServer.listen(ANY_PORT, new Handler.Wrapper(), tell, tell);
        var wire = new Wire(telling.port())) {
      assertThat(wire.send(GET).read().body()).isEqualTo("75000");
      Awaitility.await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> connection.join().getIdleTimeout() == 620_000);
      assertThat(connection.join().checkIdleTimeout()).isBetween(1L, 75_000L);

      // As Jetty does to every connection when they reach their limit, and when there is room
      // again.
      connection.join().setIdleTimeout(70_000);
      assertThat(wire.send(GET).read().body()).isEqualTo("70000");
      connection.join().setIdleTimeout(620_000);
      assertThat(wire.send(GET).read().body()).isEqualTo("75000");
    }
  }

  @Test
  void aPortThatIsTakenIsReported() {
    var taken = new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port());

    assertThatThrownBy(() -> WebServer.listen(taken, routes))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("in use");
  }
}
