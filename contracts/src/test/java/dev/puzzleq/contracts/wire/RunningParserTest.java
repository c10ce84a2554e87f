package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.Value;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RunningParserTest {
  private static final List<String> VALUES =
      List.of(
          "{}",
          "{'id':7,'op':'count'}",
          "{'id':'żółw','x':[1,{'y':2.5}]}",
          "{'id':1,'id':2}",
          "{'id':1}{'id':2}",
          "{'id':1}}",
          "{'id':3,'x':{}",
          "{'id':4,'x':'}",
          "{'id':5,'x':[}",
          "{'id':[6]}",
          "{'x':" + "[".repeat(100) + "]".repeat(100) + ",'id':8}");

  /** A space at the end gives a value a parser of its own. */
  @Test
  void aValueIsReadAsByAParserOfItsOwnWhateverCameBefore() {
    var random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      // Runs of good values outlast a parser.
      String value = VALUES.get(random.nextInt(i < 1000 ? 3 : VALUES.size())).replace('\'', '"');
      assertThat(outcome(value)).as(value).isEqualTo(outcome(value + " "));
    }
  }

  private static String outcome(String value) {
    JsonIn json = JsonIn.read(value.getBytes(UTF_8));
    try {
      Value root = json.root();
      return json.id() + " " + root.names();
    } catch (Rejection rejection) {
      return json.id() + " " + rejection.code();
    }
  }
}
