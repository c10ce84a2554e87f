package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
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
  void aKeyIsAsciiSoThatNoCodePageCanChangeIt() {
    assertThat(line("żółw", "{}")).isEqualTo("{'puzzle':'dice','key':'\\u017C\\u00F3\\u0142w'}");
  }
}
