package dev.puzzleq.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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
  @ValueSource(strings = {"wallgrid", "saper", "diagonals", "dice", "ninja", "input-faults"})
  void everyCaseGetsItsReply(String file) throws IOException {
    List<JsonNode> cases =
        Files.readAllLines(Path.of("src/test/resources/cases", file + ".jsonl")).stream()
            .map(Json::parse)
            .toList();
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
      for (var field : expected.get(part).properties()) {
        assertThat(reply.path(part).get(field.getKey()))
            .as("%s line %d: %s", file, i + 1, reply)
            .isEqualTo(field.getValue());
      }
      if (reply.at("/result/succeeds").asBoolean(false)) {
        replay(expected.get("request"), reply.get("result"));
      }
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
