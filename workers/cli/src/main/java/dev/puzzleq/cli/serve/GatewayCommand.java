package dev.puzzleq.cli.serve;

import static java.nio.charset.CodingErrorAction.REPORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.api.internal.BoundPuzzle;
import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.cli.log.Logging;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.gateway.Gateway;
import dev.puzzleq.gateway.GatewaySettings;
import dev.puzzleq.gateway.Token;
import dev.puzzleq.gateway.openapi.ServedPuzzle;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.handlers.typed.TypedHandler;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.solvers.internal.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "gateway",
    description = {
      "Take jobs over HTTP, at POST /v1/PUZZLE and /v1/PUZZLE/KEY, until stopped.",
      "A call waits --timeout seconds for its reply. /openapi.json describes the routes, and / is a page with a live grid."
    },
    footer = "  puzzleq gateway --bootstrap-server kafka:9092 --http-port 8080")
public final class GatewayCommand implements Runnable {
  @Mixin ClientOptions kafka = new ClientOptions();

  @Option(names = "--http-port", paramLabel = "PORT", description = "The port (default: 8080).")
  int httpPort = 8080;

  @Option(
      names = "--http-host",
      paramLabel = "HOST",
      description =
          "Where to listen (default: 127.0.0.1). Off loopback, give --token-file or --no-auth.")
  String httpHost = Http.LOOPBACK;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description =
          "Bearer tokens, one on each line: TOKEN [read|write [KEY-PREFIX]]. A call to /v1 must carry one.")
  @Nullable Path tokenFile;

  @Mixin OriginOptions pages = new OriginOptions();

  @Option(
      names = "--no-auth",
      fallbackValue = "true",
      description = "Let anyone who reaches the port send jobs, even off loopback.")
  boolean noAuth;

  @Option(
      names = "--max-in-flight",
      paramLabel = "N",
      description =
          "Calls that may wait for a reply; more get 503, unless their puzzle has under a tenth of N (default: 1000).")
  int maxInFlight = GatewaySettings.DEFAULT_MAX_IN_FLIGHT;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  WorkerOptions.LogFormat logFormat = WorkerOptions.LogFormat.TEXT;

  @Override
  public void run() {
    Logging.serve(logFormat == WorkerOptions.LogFormat.JSON);
    GatewaySettings settings = settings();
    try (var parts = new Parts(true)) {
      start(settings, kafka.client(), parts);
      new CompletableFuture<Void>().join(); // only a signal ends a gateway
    } catch (RuntimeException failure) {
      throw Connection.explain(failure);
    }
  }

  /** For a gateway beside these handlers in one process: it has no tokens, so it is on loopback. */
  static GatewaySettings local(int port, List<Handler> handlers, List<String> origins) {
    return new GatewaySettings(
        Http.address(Http.LOOPBACK, "--gateway-port", port),
        served(handlers),
        List.of(),
        origins,
        GatewaySettings.DEFAULT_TIMEOUT,
        GatewaySettings.DEFAULT_MAX_IN_FLIGHT);
  }

  private static List<ServedPuzzle> served(List<Handler> handlers) {
    return handlers.stream()
        .map(
            it ->
                new ServedPuzzle(
                    it.name(),
                    it instanceof Handler.Stateful,
                    it.requestFields(),
                    it instanceof TypedHandler typed ? records(typed.bound()) : null))
        .toList();
  }

  private static ServedPuzzle.Records records(BoundPuzzle own) {
    return new ServedPuzzle.Records(own.mapper(), own.requestType(), own.resultType());
  }

  static Gateway start(GatewaySettings settings, PuzzleClient.Builder client, Parts parts) {
    try {
      Gateway gateway = Gateway.start(settings, client, Prometheus.registry());
      parts.add(gateway, settings.drainTime());
      LoggerFactory.getLogger(GatewayCommand.class)
          .info(
              "gateway on {} (open it in a browser to dig a live grid)",
              Http.url(settings.address(), gateway.port()));
      return gateway;
    } catch (IOException e) {
      throw Http.cannotListen(settings.address(), e);
    } catch (IllegalArgumentException e) {
      throw new Exit(Exit.USAGE, String.valueOf(e.getMessage()), e);
    }
  }

  GatewaySettings settings() {
    if (noAuth && tokenFile != null) {
      throw new Exit(Exit.USAGE, "--token-file and --no-auth contradict each other; drop one");
    }
    InetSocketAddress address = Http.address(httpHost, "--http-port", httpPort);
    var settings =
        new GatewaySettings(
            address,
            served(Puzzles.all()),
            tokenFile == null ? List.of() : readTokens(tokenFile),
            pages.origins(),
            kafka.timeout(),
            KafkaOptions.within("--max-in-flight", maxInFlight, 1, 1_000_000));
    if (!settings.isOnLoopback() && tokenFile == null && !noAuth) {
      throw new Exit(
          Exit.USAGE,
          "--http-host "
              + httpHost
              + " is not loopback, so others could send jobs; give --token-file FILE, or --no-auth to allow that");
    }
    return settings;
  }

  /** No message quotes the file, whose lines are secrets. */
  private static List<Token> readTokens(Path file) {
    String text;
    try (InputStream bytes = Files.newInputStream(file)) {
      text = new String(TextFiles.utf8(bytes, REPORT).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw Exit.cannot("read", file, e);
    }
    List<String> lines = text.lines().toList();
    var tokens = new ArrayList<Token>();
    for (int i = 0; i < lines.size(); i++) {
      try {
        if (!lines.get(i).isBlank()) {
          tokens.add(Token.of(lines.get(i)));
        }
      } catch (IllegalArgumentException e) {
        throw new Exit(
            Exit.USAGE,
            "line %d of %s is not a token; %s".formatted(i + 1, file, e.getMessage()),
            e);
      }
    }
    Exit.refuse(tokens.isEmpty(), file + " has no token; put one on each line");
    return tokens;
  }
}
