package dev.puzzleq.gateway;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.gateway.openapi.OpenApi;
import dev.puzzleq.gateway.server.HealthRoutes;
import dev.puzzleq.gateway.server.WebServer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.LoggerFactory;

/** A running HTTP gateway. It keeps no state, so any number may serve one deployment. */
public final class Gateway implements AutoCloseable {
  private final GatewaySettings settings;
  private final Jobs jobs;
  private final Browsers browsers;
  final Streams streams;
  private final Admission admission;
  private final Responder responder;
  private final JobRoutes jobRoutes;
  private final HealthRoutes healthRoutes;
  private final byte[] openApi;
  private final WebServer server;

  /** A quarter of the heap holds the requests in flight, and an eighth the unfinished transfers. */
  Gateway(GatewaySettings settings, Jobs jobs, PrometheusMeterRegistry metrics, long heapBytes)
      throws IOException {
    this.settings = settings;
    this.jobs = jobs;
    var transfers = new Transfers(heapBytes / 8);
    browsers = new Browsers(settings);
    // The other connections are left for calls.
    streams = new Streams(WebServer.mostConnections(heapBytes) / 8 * 5, transfers);
    admission = new Admission(settings.maxInFlight(), heapBytes / 4);
    responder = new Responder(transfers);
    jobRoutes =
        new JobRoutes(settings, browsers, streams, transfers, admission, jobs, responder, metrics);
    healthRoutes = new HealthRoutes(() -> true, jobs::isReady, metrics::scrape);
    Gauge.builder("puzzleq.gateway.in.flight", admission::calls)
        .description("Calls that wait for their reply")
        .register(metrics);
    Gauge.builder("puzzleq.gateway.followers", streams::count)
        .description("Open streams of events")
        .register(metrics);
    Gauge.builder("puzzleq.gateway.ready", () -> jobs.isReady() ? 1 : 0)
        .description("1 while Kafka answers the gateway")
        .register(metrics);
    openApi = OpenApi.document(settings.puzzles(), !settings.tokens().isEmpty());
    server =
        WebServer.listen(
            settings.address(), browsers.cors(), this::route, responder::explainJettyError);
  }

  /**
   * Returns after the first try to reach Kafka. If Kafka is away, the gateway answers 503 until it
   * is back. A wrong Kafka setting or credential is thrown.
   *
   * @throws IOException if the port cannot be opened
   */
  public static Gateway start(
      GatewaySettings settings, PuzzleClient.Builder client, PrometheusMeterRegistry metrics)
      throws IOException {
    var jobs = new KafkaJobs(client, settings.timeout());
    var gateway = new Gateway(settings, jobs, metrics, Runtime.getRuntime().maxMemory());
    try {
      jobs.connect();
    } catch (RuntimeException e) {
      gateway.close();
      throw e;
    }
    return gateway;
  }

  public int port() {
    return server.port();
  }

  int callsInFlight() {
    return admission.calls();
  }

  private boolean route(Request request, Response response, Callback done) throws IOException {
    if (request.getMethod().equals("OPTIONS")
        && response.getHeaders().contains(HttpHeader.ACCESS_CONTROL_ALLOW_METHODS)) {
      response.setStatus(204); // an allowed page's preflight, which has no token
      done.succeeded();
      return true;
    }
    String path = String.valueOf(request.getHttpURI().getPath());
    if (Target.isUnderV1(path)) {
      jobRoutes.handle(request, response, done);
      return true;
    }
    try {
      browsers.refuseStrangers(request.getHeaders(), Request.getServerName(request));
      if (path.equals("/openapi.json")) {
        responder.send(response, 200, openApi, done);
      } else if (!healthRoutes.handle(request, response, done)
          && !Page.serve(path, response, responder, done)) {
        throw Refusal.of(
            ErrorCode.NOT_FOUND,
            "there is no such route; POST a request to /v1/PUZZLE, or see /openapi.json");
      }
    } catch (Refusal refusal) {
      responder.refuse(response, refusal, done);
    }
    return true;
  }

  /** Takes no new call, ends the streams, and first answers the calls in flight. */
  @Override
  public void close() {
    admission.close();
    streams.stop();
    int waiting = admission.calls();
    if (waiting > 0) {
      LoggerFactory.getLogger(Gateway.class)
          .info("stopping; {} calls are in flight, and will be answered first", waiting);
    }
    server.drain(settings.drainTime());
    server.close();
    streams.close();
    jobs.close();
  }
}
