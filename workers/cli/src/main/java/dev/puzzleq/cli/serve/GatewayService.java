package dev.puzzleq.cli.serve;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.gateway.Gateway;
import dev.puzzleq.gateway.GatewaySettings;
import dev.puzzleq.gateway.Metrics;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Starts a gateway as part of a command, and keeps its metrics. */
final class GatewayService implements Metrics {
  private static final Duration[] BUCKETS =
      LongStream.of(5, 10, 25, 50, 100, 250, 1000, 2500, 10_000, 30_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry = Prometheus.registry();

  private GatewayService() {}

  static void start(GatewaySettings settings, KafkaOptions kafka, Parts parts) {
    PuzzleClient.Builder client =
        PuzzleClient.builder(kafka.settings().bootstrapServers())
            .properties(kafka.properties())
            .topicPrefix(kafka.topics().prefix());
    var metrics = new GatewayService();
    Gateway gateway = KafkaOptions.checked(() -> listen(settings, client, metrics));
    parts.add(gateway, settings.drainTime());
    metrics.watch(gateway);
    LoggerFactory.getLogger(GatewayService.class)
        .info("gateway on {}", Http.url(settings.address(), gateway.port()));
  }

  private static Gateway listen(
      GatewaySettings settings, PuzzleClient.Builder client, Metrics metrics) {
    try {
      return Gateway.start(settings, client, metrics);
    } catch (IOException e) {
      throw Http.cannotListen(settings.address(), e);
    }
  }

  private void watch(Gateway gateway) {
    Gauge.builder("puzzleq.gateway.in.flight", gateway::callsInFlight)
        .description("Calls that wait for their reply")
        .register(registry);
    Gauge.builder("puzzleq.gateway.ready", () -> gateway.isReady() ? 1 : 0)
        .description("1 while Kafka answers the gateway")
        .register(registry);
  }

  @Override
  public void answered(@Nullable String puzzle, int status, Duration took) {
    Timer.builder("puzzleq.gateway.call")
        .description("Calls to /v1, from their headers to their response")
        .tags("puzzle", requireNonNullElse(puzzle, "none"), "status", String.valueOf(status))
        .serviceLevelObjectives(BUCKETS)
        .register(registry)
        .record(took);
  }

  @Override
  public String scrape() {
    return registry.scrape();
  }
}
