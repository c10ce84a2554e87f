package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Json;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobFileTest {
  /** Each job as its line, a colon and its text with no white space. */
  private static List<String> pieces(String singleQuoted, Charset charset) {
    var file =
        new JobFile(
            "jobs", new ByteArrayInputStream(Json.quoted(singleQuoted).getBytes(charset)), 0);
    return Stream.generate(file::next)
        .takeWhile(Objects::nonNull)
        .map(
            piece ->
                piece.line()
                    + ":"
                    + new String(piece.text().array(), UTF_8)
                        .replaceAll("\\s", "")
                        .replace('"', '\''))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsLinesAsEditorsSaveThem(String charset) {
    assertThat(
            pieces("\uFEFF{'a':'ż}\\''}\r\n\r\n {'b':1},\r{'c':2}\u001A", Charset.forName(charset)))
        .containsExactly("1:{'a':'ż}\\''}", "3:{'b':1}", "4:{'c':2}");
  }

  @Test
  void readsArraysAndPrettyPrintedObjects() {
    assertThat(pieces("[{'a':1},{\n'g':[\n{'row':1},\n{'row':3}\n]\n}\n]\n", UTF_8))
        .containsExactly("1:{'a':1}", "1:{'g':[{'row':1},{'row':3}]}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':1",
        "{'a':",
        "{'a':[1,",
        "{'a':'x",
        "{'a':'x\\",
        "hello",
        "}",
        "{'a':1}x",
        "{'a':{"
      })
  void aBrokenLineDoesNotTakeTheNextWithIt(String broken) {
    assertThat(pieces("{}\n" + broken + "\n{'puzzle':'dice'}\n", UTF_8))
        .containsExactly("1:{}", "2:" + broken, "3:{'puzzle':'dice'}");
  }

  @Test
  void anArrayThatIsCutShortEndsInABrokenJob() {
    assertThat(pieces("[{},", UTF_8)).containsExactly("1:{}", "1:{");
  }

  @Test
  void keepsOnlyTheStartOfAHugeJob() {
    var file =
        new JobFile(
            "jobs",
            new ByteArrayInputStream(("{\"a\":\"" + "x".repeat(5_000_000) + "\"}").getBytes(UTF_8)),
            0);
    JobFile.Piece piece = file.next();
    assertThat(piece.size()).isEqualTo(5_000_008);
    assertThat(piece.text().capacity()).isEqualTo(900_001);
  }
}
