package dev.puzzleq.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.broker.EmbeddedBroker;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import dev.puzzleq.testing.Workers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A gateway short of memory, of workers and of Kafka. It prints the figures in docs/http.md. */
@Tag("slow")
class GatewayStrainIT {
  private static final int CALLS = 1000;
  private static final String ROLL = "{'route':'X'}";

  @Test
  void aThousandLargeCallsAtOnceAreAnsweredOrRefusedInA256MbHeap() throws Exception {
    try (var kafka = new Deployment()) {
      Program gateway = start(kafka, "--timeout=180");
      Workers workers = kafka.startWorkers();
      var caller = new Caller(gateway);
      assertThat(caller.outcome("/v1/wallgrid/big", "{'op':'create','n':900}")).isEqualTo("200");
      byte[] show = Json.quoted("{'op':'show'}").getBytes(UTF_8);
      report("replies of 813 kB", gateway, burst(caller, "/v1/wallgrid/big", show));

      // G1 gives an array of just over half a region the whole region, which is 1 MB here.
      for (int bytes : new int[] {100, 60_000, 530_000, 899_000}) {
        workers.close();
        // New connections, because the gateway may be closing those of the last round as idle.
        var monitor = new Caller(gateway);
        var calls = burst(new Caller(gateway), "/v1/dice", paddedRoll(bytes));
        Wait.until(
            "each call is in flight or refused",
            () ->
                calls.stream().filter(CompletableFuture::isDone).count()
                        + monitor.metric("puzzleq_gateway_in_flight")
                    == CALLS);
        System.out.printf("in flight, with %s%n", liveHeap(gateway));
        workers = kafka.startWorkers();

        Map<Integer, Long> statuses = report("requests of " + bytes + " bytes", gateway, calls);

        assertThat(statuses.get(200)).isGreaterThanOrEqualTo(bytes > 60_000 ? 30 : CALLS);
      }
      assertThat(gateway.err()).doesNotContain("OutOfMemoryError", "ERROR");
    }
  }

  @Test
  void withoutWorkersACallIs504AndNeverRunsAndWithoutKafkaItIs503(@TempDir Path data)
      throws Exception {
    EmbeddedBroker broker = EmbeddedBroker.start(0, data);
    int port = Integer.parseInt(broker.bootstrapServers().replaceFirst(".*:", ""));
    try (var kafka = new Deployment(broker.bootstrapServers())) {
      Caller caller;
      try (broker) {
        caller = new Caller(start(kafka, "--timeout=2"));
        assertThat(caller.outcome("/v1/dice", ROLL)).as("no topic").isEqualTo("503 UNAVAILABLE");
        kafka.startWorkers().close();
        awaitOutcome(caller, "/v1/wallgrid/late", "{'op':'create','n':5}", "504 NO_REPLY");
      }
      Wait.until("not ready", () -> caller.get("/health/ready").statusCode() == 503);
      assertThat(caller.outcome("/v1/dice", ROLL)).isEqualTo("503 UNAVAILABLE");
      assertThat(caller.get("/health/live").statusCode()).isEqualTo(200);

      kafka.closing(EmbeddedBroker.start(port, data));
      kafka.startWorkers();

      awaitOutcome(caller, "/v1/dice", ROLL, "200");
      awaitOutcome(caller, "/v1/wallgrid/late", "{'op':'count'}", "404 NOT_FOUND");
    }
  }

  private static Program start(Deployment kafka, String timeout) {
    return kafka.closing(Program.start(kafka.arguments("gateway", "--http-port=0", timeout)));
  }

  private static void awaitOutcome(Caller caller, String path, String json, String outcome) {
    Wait.until(outcome, () -> caller.outcome(path, json).equals(outcome));
  }

  /** The padding is random, so that the producer cannot compress it away. */
  private static byte[] paddedRoll(int bytes) {
    byte[] noise = new byte[bytes * 3 / 4];
    new Random(1).nextBytes(noise);
    String padding = Base64.getEncoder().encodeToString(noise);
    return Json.quoted("{'route':'X','padding':'" + padding + "'}").getBytes(UTF_8);
  }

  private static List<CompletableFuture<Integer>> burst(Caller caller, String path, byte[] body) {
    return Stream.generate(() -> caller.start(path, body, BodyHandlers.discarding()))
        .limit(CALLS)
        .map(call -> call.thenApply(response -> response.statusCode()))
        .toList();
  }

  private static Map<Integer, Long> report(
      String what, Program gateway, List<CompletableFuture<Integer>> calls) {
    Map<Integer, Long> statuses =
        calls.stream().collect(groupingBy(CompletableFuture::join, counting()));
    System.out.printf(
        "%s: %s; at most %s threads%n",
        what, statuses, new Caller(gateway).metric("jvm_threads_peak_threads"));
    assertThat(statuses.keySet()).contains(200).isSubsetOf(200, 503);
    return statuses;
  }

  private static String liveHeap(Program gateway) {
    String jcmd = Path.of(Program.JAVA).resolveSibling("jcmd").toString();
    Program.run("", List.of(jcmd, "" + gateway.pid(), "GC.run"));
    String heap = Program.run("", List.of(jcmd, "" + gateway.pid(), "GC.heap_info")).out();
    return heap.lines().filter(line -> line.contains("used")).findFirst().orElse(heap).strip();
  }
}
