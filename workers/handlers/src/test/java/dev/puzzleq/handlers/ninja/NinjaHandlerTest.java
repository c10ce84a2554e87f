package dev.puzzleq.handlers.ninja;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.JsonIn;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NinjaHandlerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "true  | {'n':200,'guards':[]}",
        "false | {'n':199,'guards':[]}",
        "true  | {'input':'4 100 0 100 0 100 0 100 0'}",
        "false | {'input':'3 100 0 100 0 100 0'}",
        "true  | {'check':{'input':'1 1000 0','output':'fails'}}",
        "true  | {'check':{'n':1000,'guards':[],'entry':1,'moves':'B'}}",
        "false | {'input':'2 1000 0 x'}",
        "false | {'check':5}",
        "false | {}"
      })
  void aJobIsSlowByTheAreaOfItsHalls(boolean slow, String json) {
    Value request = JsonIn.read(json.replace('\'', '"').getBytes(UTF_8)).root();
    assertThat(new NinjaHandler().isSlow(request)).isEqualTo(slow);
  }
}
