package dev.puzzleq.cli.serve;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.cli.log.Logging;
import dev.puzzleq.gateway.GatewaySettings;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs a worker until a signal comes or it cannot go on. */
final class Service {
  private static final Duration A_WHILE = Duration.ofMinutes(1);

  private Service() {}

  /**
   * Every setting is checked, and the health port taken, before {@code startBroker} is called. The
   * gateway, if there is one, starts last. It therefore stops first, while its calls can still be
   * answered.
   */
  static void run(
      WorkerOptions options, Consumer<Parts> startBroker, @Nullable GatewaySettings gateway) {
    Logging.serve(options.logFormat == WorkerOptions.LogFormat.JSON);
    options.settings();
    try (var parts = new Parts(true)) {
      WorkerHealth health =
          options.httpPort == null
              ? null
              : parts.add(
                  new WorkerHealth(
                      Http.address(options.httpHost, "--http-port", options.httpPort)));
      startBroker.accept(parts);
      WorkerSettings settings = options.settings();
      Worker worker =
          parts.add(
              KafkaOptions.checked(
                  () ->
                      Worker.start(
                          settings,
                          options.handlers(),
                          health == null ? null : health.registry())));
      if (health != null) {
        health.reportOn(worker);
      }
      if (gateway != null) {
        GatewayCommand.start(gateway, options.kafka.client(), parts);
      }
      awaitEnd(worker, settings);
    } catch (RuntimeException failure) {
      throw Connection.explain(failure);
    }
  }

  private static void awaitEnd(Worker worker, WorkerSettings settings) {
    boolean announced = false;
    while (true) {
      try {
        if (worker.awaitEnd(announced ? A_WHILE : Duration.ZERO)) {
          return;
        } else if (!announced && worker.awaitReady(A_WHILE)) {
          LoggerFactory.getLogger(Service.class)
              .info("ready for jobs at {}", settings.clients().bootstrapServers());
          announced = true;
        }
      } catch (OutOfMemoryError e) {
        // One of the worker's threads has filled the heap, and the worker deals with that.
      }
    }
  }
}
