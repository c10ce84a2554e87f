package dev.puzzleq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class OperationsIT {
  private final Deployment kafka = new Deployment();

  @AfterEach
  void close() throws Exception {
    kafka.close();
  }

  private static HttpResponse<String> get(String url) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
  }

  private static String nowhere() throws IOException {
    try (var socket = new ServerSocket(0)) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }

  @Test
  void statusShowsLagWithNoWorkerAndThenAllWell() {
    assertThat(kafka.run("", "worker", "--no-create-topics").err()).contains("topics --create");
    assertThat(kafka.run("", "topics", "--create", "--partitions", "2").status()).isZero();
    kafka.send(kafka.job("dice", null, "k", "not json"));
    assertThat(kafka.run("", "status").out()).containsPattern("dice +0 +2 +1 +STALLED");
    kafka
        .closing(Program.start(kafka.arguments("worker", "--no-create-topics", "--threads", "3")))
        .awaitLog("ready for jobs");
    kafka.ask("wallgrid", "kept", "{'op':'create','n':7}");
    kafka.ask("wallgrid", "gone", "{'op':'create','n':7}");
    kafka.ask("wallgrid", "gone", "{'op':'delete'}");
    kafka.awaitNoLag("dice");
    JsonNode status = Json.parse(kafka.run("", "status", "--json").out());
    assertThat(status.get("puzzles"))
        .contains(Json.of("{'puzzle':'dice','workers':1,'partitions':2,'lag':0,'state':'OK'}"));
    assertThat(status.get("deadLetters").asInt()).isEqualTo(1);
    assertThat(Json.parse(kafka.run("", "grids", "--json").out()).findValuesAsString("name"))
        .containsExactly("kept");
    assertThat(
            Json.parse(kafka.run("", "dead-letters", "--json").out())
                .at("/deadLetters/0/value")
                .asString())
        .isEqualTo("not json");
  }

  @Test
  void servesHealthAndMetricsAndLogsJson() throws Exception {
    Program worker =
        kafka.closing(
            new Program(
                Program.puzzleq(kafka.arguments("worker")),
                Map.of("PUZZLEQ_HTTP_PORT", "0", "PUZZLEQ_LOG_FORMAT", "json")));
    String url = worker.awaitLog("http://[0-9.:]+").group();
    Wait.until("ready", () -> get(url + "/health/ready").statusCode() == 200);
    kafka.ask("wallgrid", "a-key", "{'id':'an-id','op':'create','n':7}");
    Wait.until(
        "the grid is counted",
        () ->
            get(url + "/metrics")
                .body()
                .contains("puzzleq_grids{puzzle=\"wallgrid\",thread=\"0\"} 1.0"));
    String metrics = get(url + "/metrics").body();
    assertThat(metrics)
        .contains(
            "puzzleq_jobs_total{outcome=\"ok\",puzzle=\"wallgrid\",thread=\"0\"} 1.0",
            "puzzleq_commit_seconds_bucket",
            "puzzleq_solve_seconds_sum",
            "jvm_memory_used_bytes",
            "kafka_consumer_",
            "kafka_producer_")
        .doesNotContain("a-key", "an-id", "topic=");
    assertThat(worker.err().lines().map(Json::parse))
        .allMatch(line -> line.get("level").asString().equals("INFO"));
    Program.Result taken =
        kafka.run("", "worker", "--http-port", url.substring(url.lastIndexOf(':') + 1));
    assertThat(taken.status()).isEqualTo(2);
    assertThat(taken.err()).contains("cannot listen");

    Assumptions.assumeTrue(
        System.getenv("CI") != null
            || Program.run("", List.of("sh", "-c", "command -v promtool")).status() == 0);
    assertThat(Program.run(metrics, List.of("promtool", "check", "metrics")))
        .isEqualTo(new Program.Result(0, "", ""));
  }

  @Test
  void aWorkerWithNoBrokerIsLiveButNotReady() throws Exception {
    Program worker =
        kafka.closing(Program.start("worker", "--bootstrap-server", nowhere(), "--http-port", "0"));
    String url = worker.awaitLog("http://[0-9.:]+").group();
    worker.awaitLog("starting");
    assertThat(get(url + "/health/live").statusCode()).isEqualTo(200);
    assertThat(get(url + "/health/ready").statusCode()).isEqualTo(503);
    worker.signal("TERM");
    assertThat(worker.finish().status()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"submit", "status", "grids", "dead-letters", "topics --create"})
  @Tag("slow")
  void withNoBrokerAClientCommandExits3WithOneMessage(String command) throws IOException {
    Program.Result result =
        Program.run(
            "", (command + " --timeout 0.5 --bootstrap-server " + nowhere()).split(" ", -1));
    assertThat(result.status()).isEqualTo(3);
    assertThat(result.err()).hasLineCount(1).contains("puzzleq dev", "--embedded");
  }

  @Test
  void wrongSettingsAreRefusedByName(@TempDir Path directory) throws IOException {
    Path config =
        Files.writeString(
            directory.resolve("client.properties"), "isolation.level=read_uncommitted");
    Map<String, List<String>> mistakes =
        Map.of(
            "isolation.level",
            List.of("--command-config", config.toString()),
            "--threads",
            List.of("--threads", "0"),
            "no puzzle 'dise'; use one of wallgrid, saper, diagonals, dice, ninja",
            List.of("--puzzles", "dise"));
    mistakes.forEach(
        (named, options) -> {
          Program.Result result = kafka.run("", "worker", options.get(0), options.get(1));
          assertThat(result.status()).isEqualTo(2);
          assertThat(result.err()).contains(named).doesNotContain("\tat ");
        });
  }

  @Test
  void aFlagMeansTheSameWhenItsVariableIsSetToo() {
    try (var both =
        new Program(Program.puzzleq("topics", "--json"), Map.of("PUZZLEQ_JSON", "true"))) {
      assertThat(both.finish().out()).startsWith("{");
    }
  }

  @Test
  void devKeepsItsGridsThroughKill9AndHoldsItsDirectoryAndPort(@TempDir Path directory) {
    String[] dev = {"dev", "--port", "0", "--data-dir", directory.resolve("with space").toString()};
    Program first = kafka.closing(Program.start(dev));
    Matcher address = first.awaitLog("ready for jobs at (127.0.0.1:(\\d+))");
    try (PuzzleClient client = PuzzleClient.connect(address.group(1))) {
      client.grid("g").create(5).join();
      client.grid("g").remove(3, 2).join();
    }
    assertThat(Program.run("", dev).err()).contains("is in use by another puzzleq");
    assertThat(Program.run("", "dev", "--port", address.group(2)).err())
        .contains("cannot listen on port");
    first.kill();
    try (Program second = Program.start(dev);
        PuzzleClient client =
            PuzzleClient.connect(second.awaitLog("ready for jobs at (\\S+)").group(1))) {
      assertThat(client.grid("g").show().join().rows().get(1)).isEqualTo("##.##");
    }
  }
}
