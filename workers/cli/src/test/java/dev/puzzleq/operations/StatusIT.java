package dev.puzzleq.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.cli.common.InProcess;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What {@code status}, the log and the metrics tell of one worker. */
class StatusIT {
  private static Deployment kafka;
  private static Program worker;
  private static String version;

  @BeforeAll
  static void start() {
    kafka = new Deployment();
    // As a broker creates topics on first use: one partition, and the producer's timestamps.
    kafka.createTopic(kafka.topics.requests("wallgrid"), 1, Map.of());
    kafka.createTopic(kafka.topics.requests("dice"), 2, Map.of());
    worker =
        kafka.closing(
            Program.start(kafka.arguments("worker", "--instance-id=w_1", "--http-port=0")));
    version = Program.run("", "--version").out().strip().replace("puzzleq ", "");
    worker.awaitLog("ready for jobs");
  }

  @AfterAll
  static void stop() throws Exception {
    kafka.close();
  }

  @Test
  void theLogGivesTheVersionAndBothItAndStatusWarnOfOneHome() throws IOException {
    String warning = "wallgrid has one home partition";
    assertThat(worker.err()).contains("puzzleq " + version, warning, "keys wallgrid --export");
    assertThat(metrics(worker)).contains("puzzleq_build_info{version=\"" + version + "\"} 1");

    Program.Result status = kafka.run("", "status", "--check", "--partitions");

    assertThat(status.status()).as(status.toString()).isZero();
    assertThat(status.out())
        .contains(warning, "keys wallgrid --export")
        .containsPattern("wallgrid +0 +w_1 +0");
  }

  @Test
  void aStaticMemberThatComesBackAsAnotherBuildDoesNotShowTheOldVersion() throws Exception {
    try (var own = new Deployment()) {
      own.createTopic(own.topics.requests("dice"), 1, Map.of());
      var old = new ThreadIds(own.topics, "w", "0.0.1", "dice", 0);
      Map<String, Object> config =
          Map.of(
              "bootstrap.servers", own.address,
              "group.id", old.group(),
              "group.instance.id", old.groupInstanceId(),
              "client.id", old.consumerClientId(),
              "session.timeout.ms", 600_000,
              "partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
      var bytes = new ByteArrayDeserializer();
      try (var crashed = new KafkaConsumer<>(config, bytes, bytes)) { // closing it does not leave
        crashed.subscribe(List.of(own.topics.requests("dice")));
        Wait.until(
            "the old build has joined",
            () -> crashed.poll(Duration.ofMillis(20)).isEmpty() && !crashed.assignment().isEmpty());
      }
      own.closing(Program.start(own.arguments("worker", "--puzzles=dice", "--instance-id=w")))
          .awaitLog("ready for jobs");

      assertThat(status(own).out()).containsPattern("dice +1 +1 +0 +ok").doesNotContain("0.0.1");
    }
  }

  @Test
  void theCheckIsOfThePuzzlesThatAreDeployed() throws Exception {
    try (var own = new Deployment()) {
      assertThat(status(own).status()).isEqualTo(1);
      assertThat(status(own).err()).contains("no puzzle is deployed");

      Program dice = own.closing(Program.start(own.arguments("worker", "--puzzles=dice")));
      dice.awaitLog("ready for jobs");
      assertThat(status(own).status()).isZero();
      assertThat(status(own).out()).contains("Worker versions: " + version);

      InProcess.run("", own.arguments("topics", "--create"));
      assertThat(status(own).status()).isZero();
      assertThat(status(own).out()).containsPattern("ninja +0 +6 +0 +not deployed");

      own.send(own.job("ninja", 0, null, "{'n':2}"));
      assertThat(status(own).err()).contains("not ok: ninja");

      dice.signal("TERM");
      dice.finish();
      assertThat(status(own).err()).contains("not ok: dice, ninja");
    }
  }

  private static Program.Result status(Deployment deployment) {
    return InProcess.run("", deployment.arguments("status", "--check"));
  }

  @Test
  void optionsThatTheExistingTopicsDoNotFollowAreNotIgnoredInSilence() {
    assertThat(worker.err())
        .contains(kafka.topics.requests("dice") + " has 2 partitions, not 6", "kafka-topics.sh");

    String[] more = {"topics", "--create", "--partitions=12", "--replication-factor=2"};
    assertThat(kafka.run("", more).err())
        .contains(
            kafka.topics.requests("saper") + " has 6 partitions, not 12",
            "--alter --topic " + kafka.topics.requests("saper") + " --partitions 12",
            kafka.topics.requests("saper") + " has a replication factor of 1, not 2");
  }

  @Test
  void jobsBehindAnOpenTransactionAreBlockedUntilItEnds() throws IOException {
    String id = "forgetful-" + kafka.topics.prefix();
    Producer<byte[], byte[]> producer =
        kafka.producer(Map.of("transactional.id", id, "transaction.timeout.ms", 600_000));
    producer.initTransactions();
    producer.beginTransaction();
    long minuteAgo = System.currentTimeMillis() - 60_000;
    Failures.await(
        producer.send(
            new ProducerRecord<>(
                kafka.topics.requests("dice"),
                1,
                minuteAgo,
                null,
                Json.quoted("{'route':'X'}").getBytes(UTF_8))));
    try {
      Program.Result table = kafka.run("", "status");
      assertThat(table.status()).isZero();
      assertThat(table.out()).containsPattern("dice +1 +2 +1 +BLOCKED").contains(id);

      Program.Result checked = kafka.run("", "status", "--check", "--partitions", "--json");
      assertThat(checked.status()).isEqualTo(1);
      JsonNode status = Json.parse(checked.out());
      assertThat(status.at("/blockedBy/0/transactionalId").asString()).isEqualTo(id);
      assertThat(status.findValues("oldestJobSeconds"))
          .singleElement()
          .matches(age -> age.asInt() >= 60);
      Wait.until("the metric rises", () -> blockedSeconds() > 0);
    } finally {
      producer.commitTransaction();
    }
    Wait.until("the metric falls", () -> blockedSeconds() == 0);
    kafka.awaitNoLag("dice");
  }

  @Test
  void theAlertsUseOnlyMetricsThatAWorkerOrAGatewayServes() throws IOException {
    List<String> used =
        Pattern.compile("(puzzleq|process)_\\w+")
            .matcher(Files.readString(Program.ROOT.resolve("deploy/alerts.yml")))
            .results()
            .map(MatchResult::group)
            .toList();

    assertThat(used).isNotEmpty();
    try (var gateway = Program.start(kafka.arguments("gateway", "--http-port=0"))) {
      var call = (HttpURLConnection) url(gateway, "/v1/dice").openConnection();
      assertThat(call.getResponseCode()).isEqualTo(405);

      Wait.forCondition("the call is counted")
          .untilAsserted(
              () ->
                  assertThat((metrics(worker) + metrics(gateway)).lines())
                      .map(line -> line.replaceFirst("[{ ].*", ""))
                      .containsAll(used));
    }
  }

  private static double blockedSeconds() throws IOException {
    return Double.parseDouble(
        metrics(worker)
            .replaceFirst("(?s).*puzzleq_blocked_seconds\\{puzzle=\"dice\"} (\\S+).*", "$1"));
  }

  private static String metrics(Program service) throws IOException {
    try (InputStream body = url(service, "/metrics").openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private static URL url(Program service, String path) throws IOException {
    return URI.create(service.awaitLog("http://[0-9.:]+").group() + path).toURL();
  }
}
