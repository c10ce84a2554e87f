package dev.puzzleq.outside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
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
    dev = Program.start("dev", "--port", "0", "--gateway-port", "0");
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
    Tools.installed("-V", "kcat");

    assertPrints(
        List.of(example("kcat.sh")),
        """
        {"puzzle":"wallgrid","status":"ok","version":1,"changed":true,"result":{"n":5,"rooms":0}}
        {"puzzle":"wallgrid","status":"ok","version":2,"changed":true,"result":{"rooms":2}}
        {"puzzle":"dice","status":"ok","result":{"x":3,"y":-1,"dots":5}}
        """);
  }

  @Test
  void pythonGetsItsReplies() {
    String python = Tools.pythonWith("confluent_kafka");

    assertPrints(
        List.of(python, example("python.py")),
        """
        {'rooms': 2}
        INVALID_REQUEST
        {'x': 3, 'y': -1, 'dots': 5}
        """);
  }

  @Test
  void kafkaPythonGetsItsReplies() {
    String python = Tools.pythonWith("kafka");

    assertPrints(
        List.of(python, example("kafka_python.py")),
        """
        {'rooms': 2}
        #.#.#
        {'x': 3, 'y': -1, 'dots': 5}
        """);
  }

  @Test
  void kafkaJsGetsItsReplies() {
    assertPrints(
        node("kafkajs.js"),
        """
        { rooms: 1 }
        { x: 3, y: -1, dots: 5 }
        """);
  }

  @Test
  void nestGetsItsReplies() {
    assertPrints(
        node("nest.js"),
        """
        { x: 3, y: -1, dots: 5 }
        INVALID_REQUEST
        """);
  }

  @Test
  void curlGetsItsReplies() {
    Tools.installed("--version", "curl");

    assertPrints(
        List.of(example("curl.sh"), dev.awaitLog("gateway on (\\S+?)/?\\s").group(1)),
        """
        {"puzzle":"wallgrid","status":"ok","version":1,"changed":true,"result":{"n":5,"rooms":0}}
        {"puzzle":"wallgrid","status":"ok","version":2,"changed":true,"result":{"rooms":2}}
        {"puzzle":"dice","status":"ok","result":{"x":3,"y":-1,"dots":5}}
        """);
  }

  @Test
  void springGetsItsReply() {
    assertPrints(
        java(System.getProperty("java.class.path"), "SpringClient.java"),
        "Reply[status=ok, result={x=3, y=-1, dots=5}, error=null]\n");
  }

  @Test
  void javaGetsItsReplies() {
    assertPrints(
        java(Program.JAR.toString(), "JavaClient.java"),
        """
        rooms: 1, then 2
        refused: x
        Reply[value=RoomCount[rooms=1], replayed=false, version=4, changed=true]
        Reply[value=RoomCount[rooms=1], replayed=true, version=4, changed=true]
        Position[x=3, y=-1, dots=5]
        """);
  }

  @Test
  void aFollowerThatStartsLateKeepsARightCopy() {
    assertPrints(
        java(Program.JAR.toString(), "FollowGrid.java"),
        """
        #########
        #.##.####
        ####.####
        ####.####
        #.......#
        ####.####
        ####.####
        ####.####
        #########
        cells dug: 13
        the copy is right: true
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"barn", "crypt", "żółć"})
  void kcatAndJavaReachOneGridFromDifferentPartitions(String key) {
    Tools.installed("-V", "kcat");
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

  private static List<String> java(String classPath, String file) {
    return List.of(Program.JAVA, "-XX:TieredStopAtLevel=1", "-cp", classPath, example(file));
  }

  private static List<String> node(String file) {
    Tools.installed("--version", "node");
    if (!Files.isDirectory(Path.of(example("node/node_modules")))) {
      Tools.missing("run `npm install` in examples/node");
    }
    return List.of("node", example("node/" + file));
  }

  private static String example(String file) {
    return Program.ROOT.resolve("examples").resolve(file).toString();
  }
}
