package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;

/** How long a liveness probe waits while other HTTP clients have stopped in mid-request. */
final class HalfSent {
  private static final String LIVE = "/health/live";
  private static final String WAIT = "the probe's wait, ms";
  private static final int STALLED_CLIENTS = 4;

  /** Kubernetes counts a probe as failed after a second, by default. */
  private static final int WANTED_MILLIS = 1000;

  private HalfSent() {}

  static void run(Bench bench) {
    var figures = new Figures();
    Endpoint endpoint = Endpoint.onFreePort();
    try (Child worker = bench.worker(endpoint.option()).awaitReady()) {
      worker.await(() -> endpoint.answersOk(LIVE));
      for (int round = 0; round < Figures.ROUNDS; round++) {
        figures.add(WAIT, probeMillis(worker, endpoint, STALLED_CLIENTS));
      }
    }
    figures.print("A liveness probe beside four half-sent requests");
    figures.printLimit(WAIT, WANTED_MILLIS);
  }

  /** Opens that many half-sent requests, and keeps them open until the probe has its answer. */
  private static double probeMillis(Child worker, Endpoint endpoint, int toStall) {
    if (toStall == 0) {
      // The server gets time to start reading the stalled requests.
      Bench.pause(Duration.ofMillis(200));
      long start = System.nanoTime();
      worker.await(() -> endpoint.answersOk(LIVE));
      return 1000 * Bench.secondsSince(start);
    }
    try (var stalled = new Socket(InetAddress.getLoopbackAddress(), endpoint.port())) {
      stalled.getOutputStream().write(("GET " + LIVE + " HTTP/1.1\r\nHost: ").getBytes(US_ASCII));
      return probeMillis(worker, endpoint, toStall - 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
