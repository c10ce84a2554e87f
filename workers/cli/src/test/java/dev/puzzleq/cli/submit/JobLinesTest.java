package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.Limits;
import dev.puzzleq.testing.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobLinesTest {
  private static String line(String key, String request) {
    return JobLines.job("dice", key.getBytes(UTF_8), Map.of(), Json.quoted(request).getBytes(UTF_8))
        .replace('"', '\'');
  }

  @Test
  void theRecordsOwnKeyReplacesTheRequestsAndNumbersKeepTheirSpelling() {
    assertThat(line("a", "{ 'key':'b',\n 'id':1.50, 'x':{'key':1e400} }"))
        .isEqualTo("{'puzzle':'dice','key':'a','id':1.50,'x':{'key':1e400}}");
  }

  @Test
  void aRequestMayHaveNoFields() {
    assertThat(line("a", "{'puzzle':'ninja'}")).isEqualTo("{'puzzle':'dice','key':'a'}");
  }

  @Test
  void halfOfASurrogatePairStaysEscaped() {
    assertThat(line("a", "{'id':'\\uD800x'}")).endsWith("'id':'\\uD800x'}");
  }

  @Test
  void theLargestStateOfAnyTextFitsAJobAsAscii() {
    for (String unit : List.of("ż", "\u20AC", "\uD83D\uDE00", "\u007F")) {
      String text = unit.repeat(256 * 1024 / unit.getBytes(UTF_8).length);
      byte[] request = Json.quoted("{'state':'" + text + "'}").getBytes(UTF_8);

      String line = JobLines.ascii(JobLines.job("tally", new byte[1024], Map.of(), request));

      assertThat(line.chars().max().orElseThrow()).isLessThan(0x80);
      assertThat(line.length()).isLessThan(Limits.VALUE_BYTES);
      assertThat(Json.parse(line).get("state").asString()).isEqualTo(text);
    }
  }

  @Test
  void aKeyIsAsciiSoThatNoCodePageCanChangeIt() {
    assertThat(line("żółw", "{}")).isEqualTo("{'puzzle':'dice','key':'\\u017C\\u00F3\\u0142w'}");
  }
}
