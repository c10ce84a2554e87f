package dev.puzzleq.outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.OwnJar;
import dev.puzzleq.testing.OwnLoginModule;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.SharedBroker;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.DockerHealthcheckWaitStrategy;
import org.testcontainers.kafka.KafkaContainer;

/** Builds the image {@code puzzleq} from this checkout, and runs it beside a Kafka container. */
@EnabledIfSystemProperty(named = "kafka", matches = "container")
class WorkerImageIT {
  private static final String IMAGE = "puzzleq";
  private static final String KAFKA_INSIDE = "kafka:19092";

  private static Network network;
  private static KafkaContainer kafka;
  private static GenericContainer<?> worker;

  @BeforeAll
  static void start() {
    network = Network.newNetwork();
    kafka = new KafkaContainer(SharedBroker.IMAGE).withNetwork(network).withListener(KAFKA_INSIDE);
    worker =
        new GenericContainer<>(IMAGE)
            .withNetwork(network)
            .withEnv("PUZZLEQ_BOOTSTRAP_SERVER", KAFKA_INSIDE)
            .withExposedPorts(8080)
            .waitingFor(new DockerHealthcheckWaitStrategy())
            .withStartupTimeout(Duration.ofMinutes(3));
    buildImage();
    kafka.start();
    worker.start();
  }

  @AfterAll
  static void stop() {
    worker.stop();
    kafka.stop();
    network.close();
  }

  @Test
  void answersJobsForEveryPuzzle() {
    String jobs = Program.ROOT.resolve("examples/jobs.jsonl").toString();

    var submit = Program.run("", "submit", jobs, "--bootstrap-server", kafka.getBootstrapServers());

    assertThat(submit.status()).as(submit.out() + submit.err()).isZero();
    assertThat(submit.out().lines().map(reply -> Json.parse(reply).get("puzzle").asString()))
        .containsOnly("wallgrid", "saper", "diagonals", "dice", "ninja");
  }

  @Test
  void isReadyOverHttpFromOutside() throws Exception {
    var ready =
        URI.create(
            "http://%s:%d/health/ready".formatted(worker.getHost(), worker.getMappedPort(8080)));

    var response =
        HttpClient.newHttpClient()
            .send(HttpRequest.newBuilder(ready).build(), HttpResponse.BodyHandlers.ofString());

    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
  }

  @Test
  void theJvmIsProcessOneAndNotRoot() throws Exception {
    assertThat(worker.execInContainer("cat", "/proc/1/status").getStdout())
        .containsPattern("Name:\\s+java")
        .containsPattern("Uid:\\s+10001\\s");
  }

  @Test
  void runsTheOtherCommandsToo() {
    var status =
        Program.run(
            "",
            List.of(
                "docker",
                "run",
                "--rm",
                "--network=" + network.getId(),
                IMAGE,
                "status",
                "--bootstrap-server=" + KAFKA_INSIDE));

    assertThat(status.status()).as(status.err()).isZero();
    assertThat(status.out()).contains("wallgrid");
  }

  @ParameterizedTest
  @CsvSource({"/opt/puzzleq/lib,''", "/elsewhere,/elsewhere/login.jar"})
  void loadsALoginModuleFromAnotherJar(String mount, String classPath, @TempDir Path parent)
      throws IOException {
    Path folder = OwnLoginModule.jarIn(parent.resolve("lib")).getParent();
    Files.write(
        folder.resolve("client"),
        List.of(
            "security.protocol=SASL_PLAINTEXT",
            "sasl.mechanism=PLAIN",
            "sasl.jaas.config=" + OwnLoginModule.jaas("user", "password")));

    var status =
        Program.run(
            "",
            List.of(
                "docker",
                "run",
                "--rm",
                "--network=none",
                "--volume=" + folder + ":" + mount + ":ro",
                "--env=PUZZLEQ_CLASSPATH=" + classPath,
                IMAGE,
                "status",
                "--timeout=1",
                "--command-config=" + mount + "/client"));

    // A client loads its login module before it looks for a broker, and exits with 2 if it cannot.
    assertThat(status.status()).as(status.err()).isEqualTo(3);
    assertThat(status.err()).contains("no Kafka answers");
  }

  @Test
  void theExamplesImageRunsItsOwnPuzzles(@TempDir Path project) throws IOException {
    OwnJar.ofTheExample(project.resolve("target"));
    Files.copy(OwnJar.EXAMPLE.resolve("Dockerfile"), project.resolve("Dockerfile"));
    var build = Program.run("", List.of("docker", "build", "-t", "own-puzzle", project.toString()));
    assertThat(build.status()).as(build.err()).isZero();

    var submit =
        Program.run(
            Json.quoted("{'puzzle':'tally','key':'k','add':5}\n{'puzzle':'gcd','a':12,'b':18}\n"),
            List.of("docker", "run", "--rm", "-i", "own-puzzle", "submit", "--embedded"));
    assertThat(submit.out()).as(submit.err()).contains("{\"total\":5}", "{\"gcd\":6}");
  }

  @Test
  void theHeapFollowsTheMemoryLimitUnlessTheUserSetsIt() {
    assertThat(heapIn512Megabytes("")).isBetween(256L << 20, 320L << 20);
    assertThat(heapIn512Megabytes("-Xmx200m")).isEqualTo(200L << 20);
  }

  private static long heapIn512Megabytes(String options) {
    String environment = "--env=JAVA_TOOL_OPTIONS=-XX:+PrintFlagsFinal " + options;
    var run =
        Program.run(
            "", List.of("docker", "run", "--rm", "--memory=512m", environment, IMAGE, "--version"));
    Matcher heap = Pattern.compile(" MaxHeapSize += (\\d+)").matcher(run.out());
    assertThat(heap.find()).as(run.err()).isTrue();
    return Long.parseLong(heap.group(1));
  }

  private static void buildImage() {
    String file = Program.ROOT.resolve("workers/cli/Dockerfile").toString();
    var command = List.of("docker", "build", "-t", IMAGE, "-f", file, Program.ROOT.toString());
    try (var build = new Program(command, Map.of())) {
      // A first build downloads two images and every dependency.
      Wait.forCondition("the image is built")
          .atMost(Duration.ofMinutes(20))
          .until(() -> !build.isAlive());
      assertThat(build.finish().status()).as(build.out() + build.err()).isZero();
    }
  }
}
