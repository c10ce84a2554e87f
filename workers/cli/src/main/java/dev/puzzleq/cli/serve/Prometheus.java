package dev.puzzleq.cli.serve;

import dev.puzzleq.contracts.Wallgrid;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The registry behind {@code /metrics}, with the JVM's metrics in it. */
final class Prometheus {
  /** Names that break Prometheus' conventions: an abbreviated unit, or a gauge named as a count. */
  private static final Pattern ILL_NAMED = Pattern.compile(".*\\.(ns|ms)(\\..*)?|.*\\.count");

  /** The part of a consumer's client id that names the version and the worker. */
  private static final Pattern WORKER_IN_CLIENT_ID = Pattern.compile("puzzleq_.+_(?=puzzleq-)");

  /** Wallgrid's keys are its grids, here as on the command line. */
  private static final MeterFilter GRIDS =
      new MeterFilter() {
        @Override
        public Meter.Id map(Meter.Id id) {
          return id.getName().equals("puzzleq.keys") && Wallgrid.PUZZLE.equals(id.getTag("puzzle"))
              ? id.withName("puzzleq.grids")
              : id;
        }
      };

  private Prometheus() {}

  static PrometheusMeterRegistry registry() {
    var registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    registry
        .config()
        .meterFilter(MeterFilter.deny(Prometheus::unwanted))
        .meterFilter(GRIDS)
        .meterFilter(MeterFilter.replaceTagValues("client.id", Prometheus::withoutWorker));
    Stream.of(
            new JvmMemoryMetrics(),
            new JvmGcMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics())
        .forEach(metrics -> metrics.bindTo(registry));
    return registry;
  }

  /** Keeps the label the same across restarts and upgrades, so that each series continues. */
  private static String withoutWorker(String clientId) {
    return WORKER_IN_CLIENT_ID.matcher(clientId).replaceFirst("");
  }

  /** Callers choose reply topics, so a topic label would have no bound. */
  private static boolean unwanted(Meter.Id id) {
    return id.getTag("topic") != null
        || id.getTag("node.id") != null
        || ILL_NAMED.matcher(id.getName()).matches()
        || "ns".equals(id.getBaseUnit());
  }
}
