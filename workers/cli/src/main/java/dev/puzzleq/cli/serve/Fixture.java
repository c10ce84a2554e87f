package dev.puzzleq.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.broker.EmbeddedBroker;
import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.log.Logging;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.gateway.GatewaySettings;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import dev.puzzleq.runtime.job.Handler;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;

/**
 * The process behind {@code EmbeddedPuzzleq}. Its arguments are a folder that it deletes at its
 * end, and the topic prefix. Standard input brings system properties and then client properties,
 * and it answers "ready at HOST:PORT", or with a last line that says why not. One more byte asks
 * for a gateway, and is answered "gateway at URL" or "no gateway: WHY".
 *
 * <p>It stops when standard input ends, which also happens when its parent is killed.
 */
public final class Fixture {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private Fixture() {}

  public static void main(String[] args) {
    Locale.setDefault(Locale.ROOT);
    Logging.serve(false);
    int status = Exit.OK;
    try (var parts = new Parts(true)) {
      parts.add(() -> Utils.delete(new File(args[0])), Duration.ofSeconds(15));
      var parent = new DataInputStream(System.in);
      readMap(parent).forEach(System::setProperty);
      serve(new Topics(args[1]), readMap(parent), parts);
    } catch (RuntimeException failure) {
      status = Stderr.report(Connection.explain(failure));
    } catch (IOException | Error failure) {
      status = Stderr.report(failure);
    }
    System.exit(status);
  }

  private static void serve(Topics topics, Map<String, String> properties, Parts parts) {
    List<Handler> puzzles = Puzzles.all();
    String address =
        properties.computeIfAbsent(
            "bootstrap.servers", unused -> parts.add(EmbeddedBroker.start()).bootstrapServers());
    var settings = WorkerSettings.of(new ClientSettings(properties), topics);
    Worker worker = parts.add(Worker.start(settings, puzzles, null));
    var client = PuzzleClient.builder(address).properties(properties).topicPrefix(topics.prefix());
    Runnable gateway = () -> System.out.println(startGateway(client, parts));
    var watcher = new Thread(() -> followInput(worker, gateway), "parent");
    watcher.setDaemon(true);
    watcher.start();
    if (worker.awaitReady(PATIENCE)) {
      System.out.println("ready at " + address);
    } else if (!worker.awaitEnd(Duration.ZERO)) {
      throw new Exit(
          Exit.UNREACHABLE,
          "not ready within " + PATIENCE.toSeconds() + " s; is Kafka at " + address + "?");
    }
    while (!worker.awaitEnd(PATIENCE)) {
      // The workers have threads of their own.
    }
  }

  private static String startGateway(PuzzleClient.Builder client, Parts parts) {
    try {
      GatewaySettings settings = GatewayCommand.local(0, Puzzles.all(), List.of());
      int port = GatewayCommand.start(settings, client, parts).port();
      return "gateway at " + Http.url(settings.address(), port);
    } catch (RuntimeException failure) {
      return "no gateway: " + Printable.of(String.valueOf(failure.getMessage()));
    }
  }

  private static void followInput(Worker worker, Runnable startGateway) {
    try (worker) {
      if (System.in.read() >= 0) {
        startGateway.run();
      }
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      Exit.say("lost touch with the test: " + e);
    }
  }

  private static Map<String, String> readMap(DataInputStream in) throws IOException {
    var map = new HashMap<String, String>();
    for (int left = in.readInt(); left > 0; left--) {
      map.put(readText(in), readText(in));
    }
    return map;
  }

  private static String readText(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }
}
