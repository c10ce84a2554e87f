package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.cli.common.InProcess;
import dev.puzzleq.client.Grid;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.testing.Checkout;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.OwnLoginModule;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A cluster that needs a login module from another jar, and refuses logins: {@link BusyLogins}. */
class LoginsIT {
  @TempDir static Path directory;
  private static Deployment plain;
  private static String secured;

  @BeforeAll
  static void start() throws IOException {
    secured = "127.0.0.1:" + Broker.freePort();
    Broker broker =
        Broker.single(
            directory,
            Map.of(
                "listeners",
                "SASL_PLAINTEXT://" + secured,
                "advertised.listeners",
                "SASL_PLAINTEXT://" + secured,
                "listener.security.protocol.map",
                "SASL_PLAINTEXT:SASL_PLAINTEXT",
                "sasl.enabled.mechanisms",
                "PLAIN",
                "connection.failed.authentication.delay.ms",
                "0",
                "listener.name.sasl_plaintext.plain.sasl.jaas.config",
                BusyLogins.class.getName() + " required;"));
    plain = new Deployment(Map.of("bootstrap.servers", broker.address()), "puzzles");
    plain.closing(broker).start();
    plain.startWorkers();
  }

  @AfterAll
  static void stop() throws Exception {
    plain.close();
  }

  private static Map<String, String> login(String refusals) {
    return Map.of(
        "bootstrap.servers",
        secured,
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "reconnect.backoff.max.ms",
        "100",
        "sasl.jaas.config",
        OwnLoginModule.jaas(UUID.randomUUID().toString(), refusals));
  }

  private static String configOption(String refusals) throws IOException {
    return "--command-config="
        + Files.write(
            Files.createTempFile(directory, "client", ""),
            login(refusals).entrySet().stream().map(Object::toString).toList());
  }

  @Test
  void theLauncherLoadsALoginModuleFromTheClassPathThatItIsGiven() throws IOException {
    Checkout checkout = Checkout.in(directory.resolve("checkout")).built();
    Path jars = OwnLoginModule.jarIn(directory.resolve("more jars")).getParent();
    String[] status = {"status", "--check", configOption(".")};

    try (var without = checkout.launch(Map.of(), status);
        var with = checkout.launch(Map.of("PUZZLEQ_CLASSPATH", jars + "/*"), status)) {
      assertThat(with.finish().status()).as(with.err()).isZero();
      assertThat(without.finish().status()).isEqualTo(2);
      assertThat(without.err()).contains(OwnLoginModule.class.getName(), "PUZZLEQ_CLASSPATH");
    }
  }

  @Test
  @Tag("slow")
  void aWorkerOutlastsRefusalsOfEachOfItsConnections() throws Exception {
    try (var busy = new Deployment(plain.address)) {
      var properties = new HashMap<>(login("xx.".repeat(10)));
      // A refusal can cost a producer the request that it was about to send, and so this long.
      properties.put("max.block.ms", "2000");
      var clients = new ClientSettings(properties);
      List<Handler> wallgrid =
          Puzzles.all().stream().filter(it -> it.name().equals("wallgrid")).toList();
      Worker worker =
          busy.closing(Worker.start(WorkerSettings.of(clients, busy.topics), wallgrid, null));
      Wait.until("the worker is ready", () -> worker.awaitReady(Duration.ofSeconds(1)));

      Grid grid = busy.closing(busy.client().build()).grid("flat");
      grid.create(5).join();
      assertThat(grid.remove(2, 2).join()).isEqualTo(1);
      assertThat(worker.isLive()).isTrue();
    }
  }

  /** The first logins are those of the three clients at once; later ones are for single brokers. */
  @ParameterizedTest
  @ValueSource(strings = {"xxxxxx", ".x.x.x.x.x", "..xxxx", "...xxx", "....xx"})
  void theJavaClientOutlastsRefusalsAndKeepsItsOrder(String refusals) {
    try (PuzzleClient client =
        PuzzleClient.builder(secured)
            .properties(login(refusals))
            .timeout(Duration.ofMinutes(2))
            .build()) {
      Grid grid = client.grid(refusals);
      var created = grid.create(5);
      var first = grid.remove(2, 2);
      var second = grid.remove(4, 2);

      assertThat(List.of(created.join().rooms(), first.join(), second.join()))
          .containsExactly(0, 1, 2);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"xx", ".x.x.x.x", "..xxx"})
  void aCommandOutlastsRefusals(String refusals) throws IOException {
    for (String command : List.of("status", "grids", "dead-letters")) {
      Program.Result result = InProcess.run("", command, configOption(refusals));
      assertThat(result.status()).as(command + ": " + result.err()).isZero();
    }
  }

  @Test
  @Tag("slow")
  void aCommandThatIsRefusedUntilItsTimeoutSaysSo() throws IOException {
    Program.Result result =
        InProcess.run("", "status", "--timeout=10", configOption("x".repeat(1000)));

    assertThat(result.status()).isEqualTo(3);
    assertThat(result.err()).contains("Too many connects");
  }
}
