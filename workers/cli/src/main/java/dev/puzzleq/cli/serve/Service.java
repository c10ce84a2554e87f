package dev.puzzleq.cli.serve;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.cli.log.Logging;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import java.time.Duration;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Runs a worker until a signal comes or it cannot go on. */
final class Service {
  private static final Duration A_WHILE = Duration.ofMinutes(1);

  private Service() {}

  /** Every setting is checked, and the HTTP port taken, before {@code startBroker} is called. */
  static void run(WorkerOptions options, Consumer<Parts> startBroker) {
    Logging.serve(options.logFormat == WorkerOptions.LogFormat.JSON);
    options.settings();
    try (var parts = new Parts(true)) {
      Http http =
          options.httpPort == null
              ? null
              : parts.add(Http.listen(options.httpHost, options.httpPort));
      startBroker.accept(parts);
      WorkerSettings settings = options.settings();
      Worker worker =
          parts.add(
              KafkaOptions.checked(
                  () ->
                      Worker.start(
                          settings, options.handlers(), http == null ? null : http.registry())));
      if (http != null) {
        http.reportOn(worker);
      }
      boolean announced = false;
      while (!worker.awaitEnd(announced ? A_WHILE : Duration.ZERO)) {
        if (!announced && worker.awaitReady(A_WHILE)) {
          LoggerFactory.getLogger(Service.class)
              .info("ready for jobs at {}", settings.clients().bootstrapServers());
          announced = true;
        }
      }
    } catch (RuntimeException failure) {
      throw Connection.explain(failure);
    }
  }
}
