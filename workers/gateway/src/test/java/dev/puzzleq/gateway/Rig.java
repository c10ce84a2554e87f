package dev.puzzleq.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.gateway.Wire.Answer;
import dev.puzzleq.gateway.openapi.Described;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** A real gateway on loopback, with fake jobs behind it. */
final class Rig implements AutoCloseable {
  static final String ROLL = "{\"route\":\"X\"}";

  static final String ALLOWED = "https://game.example";

  final FakeJobs jobs = new FakeJobs();
  private final PrometheusMeterRegistry metrics =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  final Gateway gateway;
  private final List<Wire> wires = new ArrayList<>();

  Rig(String... tokens) throws IOException {
    this(1000, 256, tokens);
  }

  Rig(int maxInFlight, int heapMegabytes, String... tokens) throws IOException {
    var settings =
        new GatewaySettings(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            Described.PUZZLES,
            Stream.of(tokens).map(Token::of).toList(),
            List.of(ALLOWED),
            Duration.ofMinutes(2),
            maxInFlight);
    gateway = new Gateway(settings, jobs, metrics, (long) heapMegabytes << 20);
  }

  /** A request up to its body. The host is localhost unless a header names another. */
  static String head(String methodAndPath, String... headers) {
    var lines = new ArrayList<>(List.of(headers));
    if (lines.stream().noneMatch(header -> header.startsWith("Host:"))) {
      lines.add("Host: localhost");
    }
    return methodAndPath + " HTTP/1.1\r\n" + String.join("\r\n", lines) + "\r\n\r\n";
  }

  Wire open(String text) throws IOException {
    var wire = new Wire(gateway.port());
    wires.add(wire);
    return wire.send(text);
  }

  Wire post(String path, String body, String... headers) throws IOException {
    var all = new ArrayList<>(List.of(headers));
    all.add("Content-Length: " + body.getBytes(UTF_8).length);
    return open(head("POST " + path, all.toArray(String[]::new)) + body);
  }

  Answer get(String path, String... headers) throws IOException {
    return open(head("GET " + path, headers)).read();
  }

  /** Makes a call that must succeed, and returns the job that it became. */
  FakeJobs.Job roll(String path, String... headers) throws Exception {
    Wire call = post(path, ROLL, headers);
    FakeJobs.Job job = jobs.next().answer(FakeJobs.ROLLED);
    assertThat(read(call).body()).isEqualTo(FakeJobs.ROLLED);
    return job;
  }

  /** Waits for a response that should need no job. If there is one, the test need not hang. */
  void answerAnyJobOf(Wire call) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> {
              jobs.sent.forEach(job -> job.answer(FakeJobs.ROLLED));
              return call.hasInput();
            });
  }

  /** Reads a response, and checks it against the OpenAPI document's dice route. */
  Answer read(Wire call) throws IOException {
    Answer answer = call.read();
    assertThat(answer.headers()).containsEntry("Content-Type", "application/json");
    assertThat(Described.faultsInResponse("dice", answer.status(), answer.json())).isEmpty();
    return answer;
  }

  /** Reads an error of the gateway's own, for which no job may have been sent. */
  Answer refusal(Wire call, String outcome) throws IOException {
    Answer answer = read(call);
    assertThat(answer.outcome()).as(answer.body()).isEqualTo(outcome);
    assertThat(jobs.sent).isEmpty();
    return answer;
  }

  /** The puzzle and the status of each call in the metrics. */
  List<String> counted() {
    return metrics.find("puzzleq.gateway.call").timers().stream()
        .flatMap(
            calls ->
                Collections.nCopies(
                    (int) calls.count(),
                    calls.getId().getTag("puzzle") + " " + calls.getId().getTag("status"))
                    .stream())
        .toList();
  }

  @Override
  public void close() throws IOException {
    jobs.sent.forEach(job -> job.answer(FakeJobs.ROLLED));
    for (Wire wire : wires) {
      wire.close();
    }
    gateway.close();
  }
}
