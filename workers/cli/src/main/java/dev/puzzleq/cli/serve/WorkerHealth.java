package dev.puzzleq.cli.serve;

import dev.puzzleq.gateway.server.HealthRoutes;
import dev.puzzleq.gateway.server.WebServer;
import dev.puzzleq.runtime.Worker;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Serves a worker's health and metrics, from before the worker starts. */
final class WorkerHealth implements AutoCloseable {
  private final PrometheusMeterRegistry registry = Prometheus.registry();
  private final WebServer server;
  private volatile @Nullable Worker worker;

  WorkerHealth(InetSocketAddress address) {
    try {
      server =
          WebServer.listen(
              address, new HealthRoutes(this::isLive, this::isReady, registry::scrape));
    } catch (IOException e) {
      throw Http.cannotListen(address, e);
    }
    LoggerFactory.getLogger(WorkerHealth.class)
        .info("health and metrics on {}", Http.url(address, server.port()));
  }

  MeterRegistry registry() {
    return registry;
  }

  /** Until this is called the process is starting: live, and not ready. */
  void reportOn(Worker started) {
    worker = started;
  }

  private boolean isLive() {
    Worker watched = worker;
    return watched == null || watched.isLive();
  }

  private boolean isReady() {
    Worker watched = worker;
    return watched != null && watched.isReady();
  }

  @Override
  public void close() {
    server.close();
  }
}
