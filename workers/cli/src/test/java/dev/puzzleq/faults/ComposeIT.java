package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.ManyShows;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.testcontainers.DockerClientFactory;

/** The services of docker-compose.yml, under a project name and ports of the test's own. */
class ComposeIT {
  private static final int KILLS = Integer.getInteger("kills", 20);

  private final int kafkaPort = Broker.freePort();
  private final int gatewayPort = Broker.freePort();
  private final String kafka = "localhost:" + kafkaPort;
  private final Path file = Program.ROOT.resolve("docker-compose.yml");

  ComposeIT() throws IOException {}

  @BeforeAll
  static void needsDocker() {
    Assumptions.assumeTrue(
        "container".equals(System.getProperty("kafka"))
            || DockerClientFactory.instance().isDockerAvailable(),
        "needs Docker");
  }

  @AfterEach
  void removeEverything() {
    compose("down", "--volumes", "--timeout=0");
  }

  @Test
  @Tag("slow")
  void theBrokerSurvivesKillsUnderLoad() throws Exception {
    compose("up", "--wait", "kafka");
    try (var rig = new Rig(kafka)) {
      rig.worker();
      rig.startTraffic();
      for (int kill = 0; kill < KILLS; kill++) {
        compose("kill", "kafka");
        compose("start", "kafka");
        Wait.forCondition("the broker is back")
            .ignoreExceptions()
            .until(() -> rig.lag("dice") >= 0);
        rig.awaitProgress();
      }
      rig.checkGuarantees();
    }
    assertThat(compose("logs", "kafka"))
        .as("what the broker logs when it skips a commit marker")
        .doesNotContain("likely deleted already");
  }

  /**
   * The sample is the data of Kafka 4.4.0, run with the image's cluster id and the Compose settings
   * of release 0.1.0. That release's worker made the grid "castle", and deleted "gone".
   */
  @Test
  @Tag("slow")
  void aStoredVolumeOpensWhole() throws Exception {
    Path sample = Path.of("src/test/resources/compose-0.1.0.tar.gz").toAbsolutePath();
    String mount = "--volume=" + sample + ":/sample.tar.gz:ro,z";
    compose(
        "run",
        "--rm",
        "-T",
        mount,
        "kafka",
        "tar",
        "-xzf",
        "/sample.tar.gz",
        "-C",
        "/var/lib/kafka/data");
    compose("up", "--wait", "kafka");

    try (var deployment = new Deployment(Map.of("bootstrap.servers", kafka), "puzzles")) {
      deployment.startWorkers();
      assertThat(deployment.ask("wallgrid", "castle", "{'op':'show'}").at("/result/rows"))
          .isEqualTo(Json.of("['#####','#.#.#','#####','##.##','#####']"));
      assertThat(deployment.ask("wallgrid", "gone", "{'op':'count'}").at("/error/code").asString())
          .isEqualTo("NOT_FOUND");
    }
  }

  @Test
  @Tag("ci")
  void theGatewayServesThePageAndItsCallsAndIsPublishedOnLoopbackOnly() throws Exception {
    compose("up", "--build", "--wait");
    String origin = "http://127.0.0.1:" + gatewayPort;
    var home = HttpRequest.newBuilder(URI.create(origin + "/")).build();
    var page = HttpClient.newHttpClient().send(home, HttpResponse.BodyHandlers.ofString());
    assertThat(page.body()).contains("<canvas");
    var job =
        HttpRequest.newBuilder(URI.create(origin + "/v1/wallgrid/g"))
            .header("Origin", origin)
            .POST(HttpRequest.BodyPublishers.ofString(Json.quoted("{'op':'create','n':5}")));

    var reply = HttpClient.newHttpClient().send(job.build(), HttpResponse.BodyHandlers.ofString());

    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    assertThat(Program.run("", "grids", "--bootstrap-server", kafka).out()).containsPattern("g +5");
    assertThat(compose("port", "gateway", "8080").strip()).isEqualTo("127.0.0.1:" + gatewayPort);
  }

  @Test
  @Tag("slow")
  void repliesOnTheVolumeHaveABound() throws Exception {
    compose("up", "--build", "--wait", "worker");
    try (var deployment = new Deployment(Map.of("bootstrap.servers", kafka), "puzzles")) {
      ManyShows.areTrimmed(deployment);
    }
  }

  private String compose(String... arguments) {
    var command =
        new ArrayList<>(
            List.of("docker", "compose", "-f", file.toString(), "-p", "puzzleq-test-" + kafkaPort));
    command.addAll(List.of(arguments));
    var ports = Map.of("KAFKA_PORT", "" + kafkaPort, "GATEWAY_PORT", "" + gatewayPort);
    try (var docker = new Program(command, ports)) {
      // A first build downloads two images and every dependency.
      Wait.forCondition(command + " ends")
          .atMost(Duration.ofMinutes(20))
          .until(() -> !docker.isAlive());
      assertThat(docker.finish().status()).as(docker.out() + docker.err()).isZero();
      return docker.out();
    }
  }
}
