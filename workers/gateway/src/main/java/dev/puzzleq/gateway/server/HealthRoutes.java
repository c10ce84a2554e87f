package dev.puzzleq.gateway.server;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Serves {@code /health/live}, {@code /health/ready} and {@code /metrics}, for any method. */
public final class HealthRoutes implements Request.Handler {
  private final BooleanSupplier live;
  private final BooleanSupplier ready;
  private final Supplier<String> metrics;

  /** The metrics are in Prometheus' text format. */
  public HealthRoutes(BooleanSupplier live, BooleanSupplier ready, Supplier<String> metrics) {
    this.live = live;
    this.ready = ready;
    this.metrics = metrics;
  }

  /** Returns false, and sends nothing, for any other path. */
  @Override
  public boolean handle(Request request, Response response, Callback done) {
    switch (String.valueOf(request.getHttpURI().getDecodedPath())) {
      case "/health/live" -> health(response, "live", live.getAsBoolean(), done);
      case "/health/ready" -> health(response, "ready", ready.getAsBoolean(), done);
      case "/metrics" -> send(response, 200, metrics.get(), done);
      default -> {
        return false;
      }
    }
    return true;
  }

  /** These routes, and 404 for every other path. */
  public Request.Handler alone() {
    return (request, response, done) -> {
      if (!handle(request, response, done)) {
        send(response, 404, "try /health/live, /health/ready or /metrics\n", done);
      }
      return true;
    };
  }

  private static void health(Response response, String quality, boolean holds, Callback done) {
    send(response, holds ? 200 : 503, (holds ? "" : "not ") + quality + "\n", done);
  }

  private static void send(Response response, int status, String text, Callback done) {
    response.setStatus(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8");
    Content.Sink.write(response, true, text, done);
  }
}
