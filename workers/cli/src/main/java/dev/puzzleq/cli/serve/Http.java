package dev.puzzleq.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.runtime.Worker;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The health and metrics routes. */
final class Http implements AutoCloseable {
  private final HttpServer server;
  private final PrometheusMeterRegistry registry = Prometheus.registry();
  private volatile @Nullable Worker worker;

  private Http(HttpServer server) {
    this.server = server;
    server.createContext("/", this::answer);
    server.setExecutor(Executors.newFixedThreadPool(4));
    server.start();
  }

  static Http listen(String host, int port) {
    // Or a few callers that never finish their request would hold every thread.
    System.setProperty("sun.net.httpserver.maxReqTime", "5");
    try {
      var http =
          new Http(
              HttpServer.create(
                  new InetSocketAddress(host, KafkaOptions.within("--http-port", port, 0, 65_535)),
                  0));
      LoggerFactory.getLogger(Http.class)
          .info("health and metrics on http://{}:{}", host, http.server.getAddress().getPort());
      return http;
    } catch (IOException e) {
      throw new Exit(
          Exit.USAGE, "cannot listen on " + host + " port " + port + ": " + e.getMessage(), e);
    }
  }

  MeterRegistry registry() {
    return registry;
  }

  /** Until this is called the process is starting: live, and not ready. */
  void reportOn(Worker started) {
    worker = started;
  }

  private void answer(HttpExchange exchange) throws IOException {
    Worker watched = worker;
    try (exchange) {
      switch (String.valueOf(exchange.getRequestURI().getPath())) {
        case "/health/live" -> health(exchange, "live", watched == null || watched.isLive());
        case "/health/ready" -> health(exchange, "ready", watched != null && watched.isReady());
        case "/metrics" -> send(exchange, 200, registry.scrape());
        default -> send(exchange, 404, "try /health/live, /health/ready or /metrics\n");
      }
    }
  }

  private static void health(HttpExchange exchange, String quality, boolean holds)
      throws IOException {
    send(exchange, holds ? 200 : 503, (holds ? "" : "not ") + quality + "\n");
  }

  private static void send(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = text.getBytes(UTF_8);
    boolean head = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    exchange.sendResponseHeaders(status, head ? -1 : body.length);
    if (!head) {
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
