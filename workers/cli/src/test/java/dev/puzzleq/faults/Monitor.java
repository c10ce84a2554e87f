package dev.puzzleq.faults;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Program;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/** Reads a worker's health and metrics over HTTP. */
final class Monitor {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Program worker;

  Monitor(Program worker) {
    this.worker = worker;
  }

  boolean isReady() {
    return get("/health/ready").statusCode() == 200;
  }

  boolean isLive() {
    return get("/health/live").statusCode() == 200;
  }

  URI address() {
    return URI.create(worker.awaitLog("http://127\\.0\\.0\\.1:\\d+").group());
  }

  /** The sum of a metric over all its labels. */
  double sum(String metric) {
    return get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(metric + "{") || line.startsWith(metric + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .filter(value -> !Double.isNaN(value))
        .sum();
  }

  /** Whether the broker has lately held back one of the worker's producers. */
  boolean isThrottled() {
    return sum("kafka_producer_produce_throttle_time_max") > 0;
  }

  /** What the worker's heap holds after a full collection. */
  long liveHeapBytes() {
    String jcmd = Path.of(Program.JAVA).resolveSibling("jcmd").toString();
    String histogram =
        Program.run("", List.of(jcmd, String.valueOf(worker.pid()), "GC.class_histogram"))
            .out()
            .strip();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  private HttpResponse<String> get(String route) {
    URI uri = address().resolve(route);
    return Failures.await(
        HTTP.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString()));
  }
}
