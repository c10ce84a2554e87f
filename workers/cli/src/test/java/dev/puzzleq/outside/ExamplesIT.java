package dev.puzzleq.outside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Runs the programs in {@code examples/} against {@code puzzleq dev}. */
class ExamplesIT {
  private static Program dev;
  private static Deployment deployment;

  @BeforeAll
  static void start() {
    dev = Program.start("dev", "--port", "0");
    String address = dev.awaitLog("ready for jobs at (\\S+)\\s").group(1);
    deployment = new Deployment(Map.of("bootstrap.servers", address), Topics.DEFAULT_PREFIX);
  }

  @AfterAll
  static void stop() throws Exception {
    try (Program running = dev) {
      deployment.close();
      running.signal("TERM"); // lets it delete its data
      running.finish();
    }
  }

  @Test
  void kcatGetsItsReplies() {
    installed("-V", "kcat");

    assertPrints(
        List.of(example("kcat.sh")),
        """
        {"puzzle":"wallgrid","status":"ok","result":{"n":5,"rooms":0}}
        {"puzzle":"wallgrid","status":"ok","result":{"rooms":2}}
        {"puzzle":"dice","status":"ok","result":{"x":3,"y":-1,"dots":5}}
        """);
  }

  @Test
  void pythonGetsItsReplies() {
    // A distribution's package serves its own Python, which need not be first on the PATH.
    String python = installed("-c 'import confluent_kafka'", "python3", "/usr/bin/python3");

    assertPrints(
        List.of(python, example("python.py")),
        """
        {'rooms': 2}
        INVALID_REQUEST
        {'x': 3, 'y': -1, 'dots': 5}
        """);
  }

  @Test
  void javaGetsItsReplies() {
    assertPrints(
        List.of(Program.JAVA, "-cp", Program.JAR.toString(), example("JavaClient.java")),
        """
        rooms: 1, then 2
        refused: x
        Position[x=3, y=-1, dots=5]
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"barn", "crypt", "żółć"})
  void kcatAndJavaReachOneGridFromDifferentPartitions(String key) {
    installed("-V", "kcat");
    deployment.ask("wallgrid", key, "{'op':'create','n':5}");

    // An error's source tells where its producer put the job.
    JsonNode kcatError = askWithKcat(key, "{'id':'where','op':'?'}");
    JsonNode javaError = deployment.ask("wallgrid", key, "{'op':'?'}");
    assertThat(kcatError.requiredAt("/error/source/partition"))
        .isNotEqualTo(javaError.requiredAt("/error/source/partition"));

    deployment.ask("wallgrid", key, "{'op':'remove','x':2,'y':2}");
    assertThat(askWithKcat(key, "{'id':'dig','op':'remove','x':4,'y':2}").get("result"))
        .isEqualTo(Json.of("{'rooms':2}"));
    assertThat(deployment.ask("wallgrid", key, "{'op':'show'}").at("/result/rows/1").asString())
        .isEqualTo("#.#.#");
  }

  private static JsonNode askWithKcat(String key, String job) {
    String topic = deployment.topics.requests("wallgrid");
    Program.Result sent =
        Program.run(
            key + "=" + Json.quoted(job) + "\n",
            List.of("kcat", "-P", "-b", deployment.address, "-t", topic, "-K="));
    assertThat(sent.status()).as(sent.err()).isZero();
    JsonNode id = Json.of(job).get("id");
    var reply =
        deployment
            .tail(deployment.topics.responses("wallgrid"))
            .awaitRecord(
                record ->
                    key.equals(new String(record.key(), UTF_8))
                        && id.equals(Json.parse(record.value()).get("id")));
    return Json.parse(reply.value());
  }

  private static void assertPrints(List<String> command, String expected) {
    try (var example =
        new Program(command, Map.of("PUZZLEQ_BOOTSTRAP_SERVER", deployment.address))) {
      Program.Result result = example.finish();
      assertThat(result.out()).as(result.err()).isEqualTo(expected);
      assertThat(result.status()).as(result.err()).isZero();
    }
  }

  private static String example(String file) {
    return Program.ROOT.resolve("examples").resolve(file).toString();
  }

  /** The first program that succeeds with these arguments. With none, only CI fails the test. */
  private static String installed(String arguments, String... programs) {
    for (String program : programs) {
      if (Program.run("", List.of("sh", "-c", program + " " + arguments)).status() == 0) {
        return program;
      }
    }
    String missing = "not installed: " + programs[0] + " " + arguments + " fails";
    assertThat(System.getenv("CI")).withFailMessage(missing).isNull();
    return abort(missing);
  }
}
