package dev.puzzleq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SubmitIT {
  private static final Deployment KAFKA = new Deployment();
  private static final String ROLL = Json.quoted("{'puzzle':'dice','route':'X'}\n");

  @BeforeAll
  static void start() {
    KAFKA.startWorkers();
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  @Test
  void theReadmesCommandPrintsTheRepliesThatTheReadmeShows() throws IOException {
    Program.Result result =
        Program.run(
            "", "submit", "--embedded", Program.ROOT.resolve("examples/jobs.jsonl").toString());
    assertThat(result.status()).isZero();
    assertThat(result.err()).isEmpty();
    assertThat(result.out()).hasLineCount(8);
    assertThat(Files.readString(Program.ROOT.resolve("README.md"))).contains(result.out());
  }

  @Test
  void aBadLineIsNamedAndTheRestGoOn() {
    Program.Result result =
        KAFKA.run(
            ROLL + "{oops\n" + Json.quoted("{'puzzle':'nijna','id':3,'key':'ż'}\n") + ROLL,
            "submit");
    List<JsonNode> replies = result.out().lines().map(Json::parse).toList();
    assertThat(result.status()).isEqualTo(1);
    assertThat(replies)
        .extracting(reply -> reply.at("/error/line").asInt(0))
        .containsExactly(0, 2, 3, 0);
    assertThat(replies.get(2).get("key").asString()).isEqualTo("ż");
    assertThat(replies.get(2).at("/error/message").asString())
        .contains("line 3", "no puzzle 'nijna'", "wallgrid, saper, diagonals, dice, ninja");
  }

  @Test
  void keepsInputOrderAcrossPuzzlesAndPastItsWindow() {
    String jobs =
        IntStream.range(0, 30_000)
            .mapToObj(
                i ->
                    Json.quoted(
                            i % 3 == 0
                                ? "{'puzzle':'dice','route':'X','id':"
                                : "{'puzzle':'diagonals','diagonals':[9],'id':")
                        + i
                        + "}")
            .collect(Collectors.joining("\n"));
    assertThat(
            KAFKA
                .run(jobs, "submit")
                .out()
                .lines()
                .map(line -> Json.parse(line).get("id").asInt())
                .toList())
        .isEqualTo(IntStream.range(0, 30_000).boxed().toList());
  }

  @Test
  void sendsHeadersAndKeysOfAnyBytes() {
    String create = "{'puzzle':'wallgrid','keyBase64':'/wA=','op':'create','n':5,'headers':";
    String jobs =
        create
            + "{'puzzleq_idempotency-key':'k'}}\n"
            + create
            + "{'puzzleq_idempotency-key':'k','puzzleq_deadline':'1'}}\n"
            + create
            + "{'puzzleq_deadline':'1'}}\n"
            + create
            + "{}}\n";
    assertThat(KAFKA.run(Json.quoted(jobs), "submit").out().lines())
        .extracting(line -> Json.parse(line).at("/error/code").asString("ok"))
        .containsExactly("ok", "ok", "DEADLINE_EXCEEDED", "ALREADY_EXISTS");
    assertThat(KAFKA.tail(KAFKA.topics.requests("wallgrid")).all())
        .anySatisfy(job -> assertThat(job.key()).containsExactly(0xFF, 0));
  }

  @Test
  void passesConditionsOnAndPrintsVersions() {
    String job = "{'puzzle':'wallgrid','key':'versioned',";
    long first =
        KAFKA.ask("wallgrid", "versioned", "{'op':'create','n':5}").get("version").asLong();
    String dig = job + "'op':'remove','x':2,'y':2,'if_version':" + first + "}\n";

    Program.Result result =
        KAFKA.run(Json.quoted(dig + dig + job + "'op':'delete','ifVersion':0}"), "submit");

    List<JsonNode> replies = result.out().lines().map(Json::parse).toList();
    assertThat(result.status()).isEqualTo(1);
    assertThat(replies)
        .extracting(reply -> reply.at("/error/code").asString("ok"))
        .containsExactly("ok", "VERSION_CONFLICT", "INVALID_REQUEST");
    assertThat(replies.get(0).get("version").asLong()).isEqualTo(first + 1);
    assertThat(replies.get(1).at("/error/version").asLong()).isEqualTo(first + 1);
    assertThat(replies.get(2).at("/error/field").asString()).isEqualTo("ifVersion");
  }

  @Test
  void answersEachJobAsItIsTyped() {
    Program typing = KAFKA.closing(Program.start(KAFKA.arguments("submit")));
    for (long lines = 1; lines <= 2; lines++) {
      long expected = lines;
      typing.type(ROLL);
      Wait.until("the reply shows", () -> typing.out().lines().count() == expected);
    }
    assertThat(typing.finish().status()).isZero();
  }

  @Test
  void aSignalIsNotReportedAsAFault() throws Exception {
    try (var unserved = new Deployment()) {
      String requests = unserved.createTopic(unserved.topics.requests("dice"), 1, Map.of());
      unserved.createTopic(unserved.topics.responses("dice"), 1, Map.of());
      Program waiting = unserved.closing(Program.start(unserved.arguments("submit")));
      waiting.type(ROLL);
      unserved.tail(requests).awaitCount(1);
      waiting.signal("TERM");
      // The JVM may end before the message is printed.
      assertThat(waiting.finish().err().strip())
          .isIn("", "puzzleq: stopped; jobs that were sent will still run");
    }
  }

  @Test
  void aClosedPipeEndsItQuietly() {
    var pipeline =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "job=$1; shift; yes \"$job\" 2>/dev/null | \"$@\" | head -n 1",
                "sh",
                ROLL.strip()));
    pipeline.addAll(Program.puzzleq(KAFKA.arguments("submit")));
    Program.Result result = Program.run("", pipeline);
    assertThat(result.out()).hasLineCount(1);
    assertThat(result.err()).isEmpty();
  }

  @Test
  @Tag("slow")
  void withNoWorkerItTimesOut() {
    Program.Result result =
        Program.run(
            ROLL,
            "submit",
            "--bootstrap-server",
            KAFKA.address,
            "--topic-prefix",
            "nobody",
            "--timeout",
            "4");
    assertThat(result.status()).isEqualTo(3);
    assertThat(result.err()).contains("line 1", "puzzleq status");
  }
}
