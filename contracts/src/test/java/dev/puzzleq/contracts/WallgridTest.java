package dev.puzzleq.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.wire.JsonIn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WallgridTest {
  private static Wallgrid<?> read(String json) {
    return Wallgrid.read(JsonIn.read(json.replace('\'', '"').getBytes(UTF_8)).root());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'op':'delete','x':2,'y':2}                | remove
          {'op':'delete','x':'0'}                    | remove
          {'op':'delete','cells':[[2,2]]}            | remove
          {'op':'delete','n':5}                      | create
          {'op':'create','n':5,'y':2}                | remove
          {'op':'remove','x':2,'y':2,'replace':true} | create
          """)
  void aChangeWithAFieldOfAnotherChangeIsToldWhichThatIs(String request, String meant) {
    assertThatThrownBy(() -> read(request))
        .isInstanceOf(InvalidField.class)
        .hasMessageContaining("\"op\":\"" + meant + "\"");
  }

  @Test
  void zeroIsUnsetHoweverTheNumberIsSpelled() {
    assertThat(read("{'op':'remove','cells':[[2,2]],'x':0.0,'y':-0,'n':0e3}"))
        .isInstanceOf(Wallgrid.RemoveAll.class);
  }
}
