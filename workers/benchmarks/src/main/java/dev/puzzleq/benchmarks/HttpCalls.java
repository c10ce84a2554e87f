package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.PuzzleClient;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import org.HdrHistogram.Histogram;

/** An idle call through the gateway, beside the same call through the Java client. */
final class HttpCalls {
  /** Code that runs once a call is compiled only after 5,000 or more of them. */
  private static final int WARM_UP_CALLS = 6000;

  private static final int CALLS = 150;
  private static final Workload JOBS = new Workload.OneValue();

  private HttpCalls() {}

  static void run(Bench bench) {
    var figures = new Figures();
    Endpoint endpoint = Endpoint.onFreePort();
    try (Child worker = bench.worker();
        Child gateway = gateway(bench, endpoint);
        PuzzleClient client = PuzzleClient.connect(bench.address)) {
      worker.awaitReady();
      gateway.await(() -> endpoint.answersOk("/health/ready"));
      UnaryOperator<String> overHttp = request -> endpoint.post("/v1/" + JOBS.puzzle(), request);
      UnaryOperator<String> inJava =
          request ->
              new String(
                  client
                      .sendJson(JOBS.puzzle(), null, request.getBytes(UTF_8), CallOptions.NONE)
                      .join()
                      .value(),
                  UTF_8);
      CompletableFuture<Void> warming = CompletableFuture.runAsync(() -> warmUp(inJava));
      warmUp(overHttp);
      warming.join();
      for (int round = 0; round < Figures.ROUNDS; round++) {
        var http = new Histogram(3);
        var java = new Histogram(3);
        for (int job = 0; job < CALLS; job++) {
          http.recordValue(idleCallMicros(overHttp, job));
          java.recordValue(idleCallMicros(inJava, job));
        }
        add(figures, "HTTP", http);
        add(figures, "Java client", java);
      }
    }
    figures.print("Idle call, ms");
    figures.printRatio("HTTP, p50", "Java client, p50");
    figures.printRatio("HTTP, p90", "Java client, p90");
  }

  static Child gateway(Bench bench, Endpoint endpoint) {
    return Child.puzzleq(
        Bench.WORKER_JAR,
        "-Xmx256m",
        "gateway",
        "--bootstrap-server=" + bench.address,
        endpoint.option());
  }

  private static void warmUp(UnaryOperator<String> way) {
    for (int job = 0; job < WARM_UP_CALLS; job++) {
      callMicros(way, job);
    }
  }

  /** The pause varies, so as not to fall in step with a timer. */
  private static long idleCallMicros(UnaryOperator<String> way, int job) {
    Bench.pause(Duration.ofMillis(20).plusNanos(ThreadLocalRandom.current().nextLong(10_000_000)));
    return callMicros(way, job);
  }

  private static long callMicros(UnaryOperator<String> way, int job) {
    String request = JOBS.request(job);
    long start = System.nanoTime();
    String reply = way.apply(request);
    long micros = (System.nanoTime() - start) / 1000;
    Bench.check(reply.strip().equals(JOBS.reply(job)), "a wrong reply: " + reply);
    return micros;
  }

  private static void add(Figures figures, String name, Histogram micros) {
    figures.add(name + ", p50", micros.getValueAtPercentile(50) / 1000.0);
    figures.add(name + ", p90", micros.getValueAtPercentile(90) / 1000.0);
  }
}
