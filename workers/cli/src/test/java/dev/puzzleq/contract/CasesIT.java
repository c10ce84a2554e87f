package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Check;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.RouteCheck;
import dev.puzzleq.contracts.SaperReferee;
import dev.puzzleq.testing.Cases;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Every stored case, through a real broker. Their results come from independent brute-force
 * solvers.
 */
class CasesIT {
  private static final Deployment KAFKA = new Deployment();

  @BeforeAll
  static void start() {
    KAFKA.startWorkers();
  }

  @AfterAll
  static void stop() throws Exception {
    KAFKA.close();
  }

  @ParameterizedTest
  @MethodSource("dev.puzzleq.testing.Cases#files")
  void everyCaseGetsItsReply(String file) throws IOException {
    List<JsonNode> cases = Cases.in(file);
    assertThat(cases).hasSizeGreaterThan(40);
    for (int i = 0; i < cases.size(); i++) {
      KAFKA.send(record(cases.get(i), file + i));
    }
    for (int i = 0; i < cases.size(); i++) {
      JsonNode expected = cases.get(i);
      byte[] id = (file + i).getBytes(UTF_8);
      var record =
          KAFKA
              .tail(KAFKA.topics.responses(expected.get("puzzle").asString()))
              .awaitRecord(r -> Arrays.equals(Deployment.header(r, "traceparent"), id));
      JsonNode reply = Json.parse(record.value());
      String part = expected.has("result") ? "result" : "error";
      assertHas(reply.path(part), expected.get(part), file + " line " + (i + 1) + ": " + reply);
      if (reply.at("/result/succeeds").asBoolean(false)) {
        replay(Json.parse(record(expected, "").value()), reply.get("result"));
      }
    }
  }

  @Test
  void theJavaClientChecksOutputsAndRoutesAndHasGamesRefereed() {
    var hall = new Ninja(2, List.of(new Ninja.Guard(1, 1, Ninja.Facing.LEFT)));
    var middle = new SaperReferee.Cell(2, 2);
    try (PuzzleClient client = KAFKA.client().build()) {
      assertThat(client.send(new Check("wallgrid", "5 count count", "0\n7")).join())
          .isEqualTo(
              new Check.Score(
                  2, 1, new Check.Fault(2, 2, 1, "expected '0' in answer 2, but found '7'")));
      assertThat(client.send(new Check("diagonals", "2", "4")).join().correct()).isTrue();
      assertThat(client.send(new RouteCheck(hall, 3, "WBBBB")).join())
          .isEqualTo(new RouteCheck.Crossed(10, 8));
      assertThat(client.send(new RouteCheck(hall, 3, "WWWBBBB")).join())
          .isEqualTo(new RouteCheck.Fault(5, "seen by the guard at row 1, column 1"));
      assertThat(client.send(SaperReferee.adversary(List.of("odkryj 1 1"))).join())
          .isEqualTo(new SaperReferee.Ruling(List.of(0), "playing", null));
      assertThat(client.send(new SaperReferee(List.of("bomba 2 2"), middle)).join())
          .isEqualTo(new SaperReferee.Ruling(List.of(), "accepted", middle));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          dice  | {'check':{'input':'1 Z','output':''}}                | check.input
          dice  | {'check':{'input':'1 X'}}                            | check.output
          ninja | {'check':{'n':0,'guards':[],'entry':1,'moves':''}}   | check.n
          saper | {'referee':{'moves':['bomba 1 2','','odkryj 1 1']}}  | referee.moves[2]
          saper | {'referee':{'moves':[],'bomb':{'row':4,'column':1}}} | referee.bomb.row
          """)
  void aFaultyGradingRequestNamesItsField(String puzzle, String request, String field) {
    JsonNode error = KAFKA.ask(puzzle, null, request).path("error");

    assertThat(error.path("code").asString()).isEqualTo("INVALID_REQUEST");
    assertThat(error.path("field").asString()).isEqualTo(field);
  }

  @Test
  void aCheckWhoseAnswersWouldNotFitARecordIsRefused() {
    String request = "{'check':{'input':'400000 " + "X.".repeat(400_000) + "','output':''}}";

    assertThat(KAFKA.ask("dice", null, request).at("/error/code").asString())
        .isEqualTo("LIMIT_EXCEEDED");
  }

  /** An object may have more fields than are expected, at any depth. */
  private static void assertHas(JsonNode actual, JsonNode expected, String place) {
    if (expected.isObject()) {
      expected.forEachEntry((name, value) -> assertHas(actual.path(name), value, place));
    } else {
      assertThat(actual).as("%s", place).isEqualTo(expected);
    }
  }

  private static ProducerRecord<byte[], byte[]> record(JsonNode test, String id) {
    byte[] key = test.has("key") ? test.get("key").asString().getBytes(UTF_8) : null;
    byte[] value =
        test.has("request")
            ? test.get("request").toString().getBytes(UTF_8)
            : test.get("base64").isNull()
                ? null
                : Base64.getDecoder().decode(test.get("base64").asString());
    return new ProducerRecord<>(
        KAFKA.topics.requests(test.get("puzzle").asString()),
        null,
        key,
        value,
        List.of(new RecordHeader("traceparent", id.getBytes(UTF_8))));
  }

  private static void replay(JsonNode hall, JsonNode route) {
    int back = 2 * hall.get("n").asInt();
    String moves = route.get("moves").asString();
    int row = 0;
    int column = route.get("entry").asInt();
    for (int step = 0; step < moves.length(); step++) {
      assertThat(isWatched(hall, row, column, step)).isFalse();
      char move = moves.charAt(step);
      row += move == 'B' ? 1 : move == 'F' ? -1 : 0;
      column += move == 'R' ? 1 : move == 'L' ? -1 : 0;
      assertThat(
              row >= 0
                  && row <= back
                  && column > 0
                  && column < back
                  && (row % 2 == 1 || column % 2 == 1))
          .isTrue();
      assertThat(isWatched(hall, row, column, step)).isFalse();
    }
    assertThat(row).isEqualTo(back);
    assertThat(2 * moves.length()).isEqualTo(route.get("seconds").asInt());
  }

  private static boolean isWatched(JsonNode hall, int row, int column, int step) {
    return row > 0
        && row < 2 * hall.get("n").asInt()
        && hall.get("guards")
            .valueStream()
            .anyMatch(
                guard -> {
                  int down = row - guard.get("row").asInt();
                  int across = column - guard.get("column").asInt();
                  return switch ((List.of("left", "back", "right", "front")
                              .indexOf(guard.get("facing").asString())
                          + step / 2)
                      % 4) {
                    case 0 -> down == 0 && across <= 0;
                    case 1 -> across == 0 && down >= 0;
                    case 2 -> down == 0 && across >= 0;
                    default -> across == 0 && down <= 0;
                  };
                });
  }
}
