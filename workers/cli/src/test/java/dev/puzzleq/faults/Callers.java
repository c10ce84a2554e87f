package dev.puzzleq.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.NoReplyException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.client.Reply;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Impatient {@link Caller}s, over Kafka and over HTTP, who give up on a reply within seconds. */
final class Callers {
  private static final int ON_EACH_ROUTE = 2;
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final Rig rig;
  private final int gatewayPort = Broker.freePort();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<RetryingCaller> overKafka = new ArrayList<>();
  private final List<RetryingCaller> overHttp = new ArrayList<>();
  private final List<PipeliningCaller> pipelining;
  private Program gateway;

  Callers(Rig rig) throws IOException {
    this.rig = rig;
    startGateway();
    PuzzleClient client = rig.closing(rig.client().timeout(TIMEOUT).build());
    for (int i = 0; i < ON_EACH_ROUTE; i++) {
      overKafka.add(
          new RetryingCaller("java" + i, (grid, key, json) -> send(client, grid, key, json)));
      overKafka.add(
          new RetryingCaller("plain" + i, new ScatteringRoute(rig, "plain" + i, TIMEOUT)));
      overHttp.add(new RetryingCaller("http" + i, this::post));
    }
    PuzzleClient retrying = rig.closing(rig.client().timeout(TIMEOUT).retries(3).build());
    pipelining =
        List.of(
            new PipeliningCaller("pipelined", client),
            new PipeliningCaller("pipelined-with-retries", retrying));
    all().forEach(caller -> rig.closing(caller).start());
    awaitProgress();
  }

  private static Optional<Reply<byte[]>> send(
      PuzzleClient client, String grid, String idempotencyKey, String json) {
    CallOptions options = CallOptions.NONE.withIdempotencyKey(idempotencyKey);
    return unless(
        NoReplyException.class,
        () ->
            client
                .sendJson("wallgrid", grid.getBytes(UTF_8), json.getBytes(UTF_8), options)
                .join());
  }

  private Optional<Reply<byte[]>> post(String grid, String idempotencyKey, String json) {
    var request =
        HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + gatewayPort + "/v1/wallgrid/" + grid))
            .header("Idempotency-Key", idempotencyKey)
            .POST(HttpRequest.BodyPublishers.ofString(json))
            .build();
    return unless(
            IOException.class,
            () -> http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join())
        .filter(response -> response.statusCode() != 503 && response.statusCode() != 504)
        .filter(response -> !new String(response.body(), UTF_8).contains("DEADLINE_EXCEEDED"))
        .map(
            response ->
                new Reply<>(
                    response.body(),
                    response.headers().allValues("Idempotent-Replayed").contains("true")));
  }

  private static <T> Optional<T> unless(Class<? extends Exception> noReply, Supplier<T> attempt) {
    try {
      return Optional.of(attempt.get());
    } catch (CompletionException failure) {
      if (noReply.isInstance(failure.getCause())) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  private void startGateway() {
    gateway =
        rig.closing(
            Program.start(
                rig.arguments(
                    "gateway", "--http-port=" + gatewayPort, "--timeout=" + TIMEOUT.toSeconds())));
  }

  void killAndRestartTheGateway() {
    gateway.kill();
    startGateway();
  }

  /** Waits until every caller has had a few more replies. */
  void awaitProgress() {
    Map<Caller, Integer> before =
        all().collect(Collectors.toMap(Function.identity(), caller -> caller.calls.get()));
    Wait.until(
        "every caller gets replies; the gateway's log is " + gateway.logFile() + rig.logs(),
        () ->
            rig.checkNoUnplannedExit()
                && all().noneMatch(Caller::hasFinished)
                && all().allMatch(caller -> caller.calls.get() >= before.get(caller) + 2));
  }

  /** Checks every grid against its model, and that the faults did make callers retry. */
  void finish() {
    all().forEach(Caller::finish);
    Wait.until("every caller has seen its grid", () -> all().allMatch(Caller::hasFinished));
    assertThat(overKafka).as("timed out over Kafka").anyMatch(caller -> caller.timeouts.get() > 0);
    assertThat(overHttp).as("timed out over HTTP").anyMatch(caller -> caller.timeouts.get() > 0);
    assertThat(pipelining)
        .as("timed out in a pipeline")
        .anyMatch(caller -> caller.timeouts.get() > 0);
    assertThat(retrying())
        .as("retried a change that had run")
        .anyMatch(caller -> caller.savedByReceipt.get() > 0);
  }

  private Stream<Caller> all() {
    return Stream.concat(retrying(), pipelining.stream());
  }

  private Stream<RetryingCaller> retrying() {
    return Stream.concat(overKafka.stream(), overHttp.stream());
  }

  @Override
  public String toString() {
    return "%d calls, %d timeouts, %d retries of a change that had run"
        .formatted(
            all().mapToInt(caller -> caller.calls.get()).sum(),
            all().mapToInt(caller -> caller.timeouts.get()).sum(),
            retrying().mapToInt(caller -> caller.savedByReceipt.get()).sum());
  }
}
