package dev.puzzleq.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import java.time.Duration;
import java.time.Instant;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DeadLettersIT {
  private static Deployment kafka;

  @BeforeAll
  static void writeLetters() {
    kafka = new Deployment();
    kafka.startWorkers();
    letterOfASolverThatFailed(Duration.ofHours(2), "{'id':'old','route':'X'}");
    letterOfASolverThatFailed(Duration.ZERO, "{\n'id':12345678901234567890,\n'route':'XX'}");
    var broken = kafka.job("dice", null, "k", "not json");
    broken.headers().add("tenant", "north".getBytes(UTF_8));
    kafka.ask(broken);
    kafka.tail(kafka.topics.deadLetters()).awaitCount(3);
  }

  @AfterAll
  static void stop() throws Exception {
    kafka.close();
  }

  /** No job makes a solver fail, so the test writes such a letter itself. */
  private static void letterOfASolverThatFailed(Duration age, String job) {
    var letter =
        new ProducerRecord<>(
            kafka.topics.deadLetters(),
            0,
            Instant.now().minus(age).toEpochMilli(),
            new byte[] {-1},
            Json.quoted(job).getBytes(UTF_8));
    letter
        .headers()
        .add(HeaderNames.DEAD_TOPIC, kafka.topics.requests("dice").getBytes(UTF_8))
        .add(HeaderNames.CORRELATION_ID, "c1".getBytes(UTF_8))
        .add(HeaderNames.DEADLINE, "1".getBytes(UTF_8))
        .add("tenant", "south".getBytes(UTF_8));
    kafka.send(letter);
  }

  @Test
  void listsTheRecentOnesWithTheirJobsHeaders() {
    JsonNode listed = Json.parse(kafka.run("", "dead-letters", "--since=1h", "--json").out());

    assertThat(listed.get("total").asInt()).isEqualTo(2);
    assertThat(listed.at("/deadLetters/1/headers"))
        .contains(Json.of("{'name':'tenant','value':'north'}"));
  }

  @Test
  void printsTheReadableOnesAsJobsThatSubmitRuns() {
    Program.Result jobs = kafka.run("", "dead-letters", "--since=1h", "--as-jobs");

    assertThat(jobs.err()).contains("left out 1");
    assertThat(jobs.out().lines().map(Json::parse))
        .containsExactly(
            Json.of(
                "{'puzzle':'dice','keyBase64':'/w==','headers':{'tenant':'south'},"
                    + "'id':12345678901234567890,'route':'XX'}"));
    assertThat(Json.parse(kafka.run(jobs.out(), "submit").out()).at("/result/x").asInt())
        .isEqualTo(2);
  }
}
