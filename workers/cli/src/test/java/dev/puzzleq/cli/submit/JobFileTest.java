package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.testing.Json;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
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
                    + new String(piece.text(), UTF_8).replaceAll("\\s", "").replace('"', '\''))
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
        "{'a':[1",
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

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}\n{\n  'g':[{'row':1} {'row':3}]\n}\n{'b':1}",
        "{}\r\n{'a':1\r\n  2}\r\n{'b':1}",
        "[{},\n\n{'a':1,},{'b':1}]",
        "\n[{},\n"
      })
  void onlyJsonLinesGoOnAfterASyntaxError(String input) {
    var file = new JobFile("jobs", new ByteArrayInputStream(Json.quoted(input).getBytes(UTF_8)), 0);
    assertThat(file.next().text()).asString().isEqualTo("{}");
    assertThatThrownBy(file::next).isInstanceOf(Exit.class).hasMessageStartingWith("jobs line 3: ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aFirstLineThatIsCutShortLeavesTheOthers(String end) {
    assertThat(pieces("{'a':\n\n{'b':1}\n{'c':\n{'d':\n".replace("\n", end), UTF_8))
        .containsExactly("1:{'a':", "3:{'b':1}", "4:{'c':", "5:{'d':");
  }

  @Test
  void jobsOnSeveralLinesMayFollowJobsOnOne() {
    assertThat(pieces("{'a':1}\n{oops\n[1]\n{'b':1.50,\n 'c':2}\n{'d':1}", UTF_8))
        .containsExactly("1:{'a':1}", "2:{oops", "3:[1]", "4:{'b':1.50,'c':2}", "6:{'d':1}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"xx", "','"})
  void aHugeJobInAnArrayIsNotHeld(String part) {
    assertThatThrownBy(() -> pieces("[{'a':['" + part.repeat(500_000) + "']}]", UTF_8))
        .isInstanceOf(Exit.class)
        .hasMessageContaining("900000");
  }

  @Test
  void jobsOfAnyLengthUpToTheLimitFollowEachOther() {
    var jobs =
        IntStream.of(0, 3991, 3992, 3993, 70_000, 899_992, 5, 899_992, 899_992)
            .mapToObj(length -> "{'a':'" + "x".repeat(length) + "'}")
            .toList();
    assertThat(pieces("[" + String.join(",", jobs) + "]", UTF_8))
        .isEqualTo(jobs.stream().map(job -> "1:" + job).toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":1}\n", "{\"a\":1} \r\n", "{oops}\n", "hello\n"})
  void waitsForNoMoreThanTheLineThatWasTyped(String line) {
    var keyboard =
        new SequenceInputStream(
            new ByteArrayInputStream(line.getBytes(UTF_8)),
            new InputStream() {
              @Override
              public int read() {
                throw new AssertionError("this would block");
              }

              @Override
              public int read(byte[] bytes, int offset, int length) {
                return read();
              }
            });
    assertThat(new JobFile("typed", keyboard, 0).next().text()).asString().isEqualTo(line.strip());
  }

  @Test
  void asksForTheEndOfTheInputOnce() {
    var ends = new AtomicInteger();
    var keyboard =
        new ByteArrayInputStream("{}\n{a".getBytes(UTF_8)) {
          @Override
          public synchronized int read(byte[] bytes, int offset, int length) {
            ends.addAndGet(available() == 0 ? 1 : 0);
            return super.read(bytes, offset, length);
          }
        };
    assertThat(Stream.generate(new JobFile("typed", keyboard, 0)::next).takeWhile(Objects::nonNull))
        .hasSize(2);
    assertThat(ends).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {899_999, 900_000, 900_001, 900_002})
  void aLineThatIsCutAroundTheLimitIsOneFault(int length) {
    assertThat(pieces("{" + "x".repeat(length - 1) + "\n{}", UTF_8)).hasSize(2).endsWith("2:{}");
  }

  @Test
  void aTitleAboveAnArrayIsOneFault() {
    assertThat(pieces("// jobs\n[{'a':1},{'b':1}]", UTF_8))
        .containsExactly("1://jobs", "2:{'a':1}", "2:{'b':1}");
  }

  @Test
  void aHugeJobThatIsCutShortLeavesTheNextLines() {
    assertThat(pieces("{'a':[" + "1,".repeat(2_000_000) + "\n{'b':1}\n{'c':1}", UTF_8))
        .hasSize(3)
        .endsWith("2:{'b':1}", "3:{'c':1}");
  }

  @Test
  void aByteThatIsNotUtf8StaysInItsOwnJob() {
    assertThat(pieces("{'a':'\u00E9'}\n{'b':1}", ISO_8859_1))
        .containsExactly("1:{'a':'\uFFFD'}", "2:{'b':1}");
  }

  @Test
  void joinedFilesMayEachHaveAByteOrderMark() {
    assertThat(pieces("\uFEFF{'a':1}\n\uFEFF{'b':1}", UTF_8))
        .containsExactly("1:{'a':1}", "2:{'b':1}");
  }

  @Test
  void keepsOnlyTheStartOfAHugeJob() {
    var file =
        new JobFile(
            "jobs",
            new ByteArrayInputStream(("{\"a\":\"" + "x".repeat(5_000_000) + "\"}").getBytes(UTF_8)),
            0);
    Piece piece = file.next();
    assertThat(piece.size()).isEqualTo(5_000_008);
    assertThat(piece.text()).hasSize(900_001);
  }
}
