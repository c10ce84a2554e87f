package dev.puzzleq.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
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
  void theLogAndStatusGiveTheVersionAndWarnOfOneHome() throws IOException {
    String warning = "wallgrid has one home partition";
    assertThat(worker.err()).contains("puzzleq " + version, warning, "grids --export");
    assertThat(metrics()).contains("puzzleq_build_info{version=\"" + version + "\"} 1");

    Program.Result status = kafka.run("", "status", "--check", "--partitions");

    assertThat(status.status()).as(status.toString()).isZero();
    assertThat(status.out())
        .contains("Worker versions: " + version, warning, "grids --export")
        .containsPattern("wallgrid +0 +w_1 +0");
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
  void theAlertsUseOnlyMetricsThatAWorkerServes() throws IOException {
    List<String> used =
        Pattern.compile("puzzleq_\\w+")
            .matcher(Files.readString(Program.ROOT.resolve("deploy/alerts.yml")))
            .results()
            .map(MatchResult::group)
            .toList();

    assertThat(used).isNotEmpty();
    assertThat(metrics().lines().map(line -> line.replaceFirst("[{ ].*", ""))).containsAll(used);
  }

  private static double blockedSeconds() throws IOException {
    return Double.parseDouble(
        metrics().replaceFirst("(?s).*puzzleq_blocked_seconds\\{puzzle=\"dice\"} (\\S+).*", "$1"));
  }

  private static String metrics() throws IOException {
    URI uri = URI.create(worker.awaitLog("http://[0-9.:]+").group() + "/metrics");
    try (InputStream body = uri.toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
