package dev.puzzleq.solvers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GradeTest {
  private static final String DIE = "position (9998999990001,-1000), 5 dots";
  private static final List<String> COUNTS = List.of("0", "1", "2");
  private static final List<String> GAPS = List.of("\n", "\r\n", "\r", " ", " \n\n\t");

  @Property(seed = "1", tries = 500)
  void theSolversOwnOutputIsCorrect(@ForAll Format format, @ForAll Random random) {
    String input = randomInput(format, random);
    List<String> answers = format.solve(Text.of(input)).lines().toList();
    String output = String.join(pick(GAPS, random), answers) + pick(List.of("", "\n"), random);

    assertThat(Grade.of(format::solveInto, Text.of(input), Text.of(output)))
        .isEqualTo(new Grade(answers.size(), answers.size(), Optional.empty()));
  }

  @Property(seed = "2", tries = 2_000)
  void changingOneAnswerLowersTheScoreByOne(@ForAll Format format, @ForAll Random random) {
    List<String> answers = format.solve(Text.of(randomInput(format, random))).lines().toList();
    String gap = pick(GAPS, random);
    int changed = random.nextInt(answers.size());
    String right = answers.get(changed);
    var wrong = new ArrayList<>(List.of("x" + right, right + "1", right + ".0", right + ",5"));
    if (!gap.equals(" ")) {
      wrong.addAll(List.of("?", "no idea (sorry), try later"));
    }
    var output = new ArrayList<>(answers);
    output.set(changed, pick(wrong, random));

    Grade grade = Grade.of(answers, Text.of(String.join(gap, output)));

    assertThat(grade.answers()).isEqualTo(answers.size());
    assertThat(grade.right()).isEqualTo(answers.size() - 1);
    assertThat(grade.fault().orElseThrow().answer()).isEqualTo(changed + 1);
  }

  @Property(seed = "3", tries = 2_000)
  void anyBytesGetAVerdictThatIsSafeToPrint(@ForAll byte[] bytes) {
    Grade.Fault fault = grade(List.of(DIE, DIE), bytes).fault().orElseThrow();

    assertThat(fault.line()).isPositive();
    assertThat(fault.column()).isPositive();
    assertThat(fault.message()).hasSizeLessThan(250).doesNotContainPattern("\\p{C}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\uFEFF" + DIE + "\r\n\r\n\u001A",
        "POSITION\t(9998999990001,−1000),\u00A05\nDots ",
        "position (09998999990001,–001000), 05 dots",
        "position ( 9998999990001 , -1000 ) , 5 dots",
        "position(9998999990001,-1000),5 dots"
      })
  void untidyFormsAreCorrect(String output) {
    assertThat(Grade.of(List.of(DIE), Text.of(output)).fault()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "1 00", "1000", "-100", "100.0", "100x", "100,000", "(100)", "1O0"})
  void anotherNumberEarnsNothing(String output) {
    assertThat(Grade.of(List.of("100"), Text.of(output)).right()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``            | 0 | 1 at 1:1 | expected '0' in answer 1, but the text ends here
          0/1/          | 2 | 3 at 3:1 | expected '2' in answer 3, but the text ends here
          0//  7/8      | 1 | 2 at 3:3 | expected '1' in answer 2, but found '7'
          7 1 2         | 2 | 1 at 1:1 | expected '0' in answer 1, but found '7'
          0 rooms/1/2   | 2 | 1 at 1:3 | expected the end of answer 1, but found 'rooms'
          0/1/2/done    | 3 | 4 at 4:1 | expected no more answers, but found 'done'
          0/n = 5/1/2   | 1 | 2 at 2:1 | expected '1' in answer 2, but found 'n'
          0/1/2/\u001A3 | 3 | 4 at 4:1 | expected no more answers, but found '\\u001A'
          """)
  void theFirstFaultHasItsPlace(String output, int right, String place, String message) {
    for (String lineEnd : List.of("\n", "\r\n", "\r")) {
      Grade grade = Grade.of(COUNTS, Text.of(output.replace("/", lineEnd)));
      Grade.Fault fault = grade.fault().orElseThrow();

      assertThat(grade.right()).isEqualTo(right);
      assertThat(fault.answer() + " at " + fault.line() + ":" + fault.column()).isEqualTo(place);
      assertThat(fault.message()).isEqualTo(message);
    }
  }

  @Test
  void aLineThatIsCutShortSpoilsOnlyItself() {
    Grade grade = Grade.of(List.of(DIE, DIE), Text.of("position (\n" + DIE));

    assertThat(grade.right()).isEqualTo(1);
    assertThat(grade.fault())
        .contains(
            new Grade.Fault(
                1, 1, 11, "expected '9998999990001' in answer 1, but the line ends here"));
  }

  @Test
  void withNoAnswersOnlyAnEmptyOutputIsCorrect() {
    assertThat(Grade.of(List.of(), Text.of(" \n")).correct()).isTrue();
    assertThat(Grade.of(List.of(), Text.of("0\n")).correct()).isFalse();
  }

  @Test
  void badBytesSpoilOnlyTheirAnswer() {
    Grade grade = grade(COUNTS, "0\né\n2\n".getBytes(ISO_8859_1));

    assertThat(grade.right()).isEqualTo(2);
    assertThat(grade.fault().orElseThrow().message()).endsWith("which is not text in UTF-8");
    assertThat(grade(COUNTS, "\uFEFF0\r\n1\r\n2".getBytes(UTF_16LE)).correct()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\0", "7", "0", "7 ", "7\n", ",", "debug: still here\n"})
  void anEndlessOutputIsNotReadToItsEnd(String repeated) {
    byte[] bytes = repeated.getBytes(UTF_8);
    var endless =
        new InputStream() {
          int served;

          @Override
          public int read() {
            return bytes[served++ % bytes.length];
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            assertThat(served).isLessThan(2_000_000);
            into[offset] = (byte) read();
            return 1;
          }
        };

    assertThat(Grade.of(COUNTS, Text.of(endless)).correct()).isFalse();
  }

  private static Grade grade(List<String> answers, byte[] output) {
    return Grade.of(answers, Text.of(new ByteArrayInputStream(output)));
  }

  /** Some are long enough for their output to cross the reader's buffers. */
  private static String randomInput(Format format, Random random) {
    int items = 1 + random.nextInt(random.nextInt(20) == 0 ? 1_500 : 8);
    var text = new StringBuilder().append(format == Format.WALLGRID ? 9 : items);
    for (int i = 0; i < items; i++) {
      text.append('\n')
          .append(
              switch (format) {
                case WALLGRID ->
                    "remove " + random.nextInt(2, 9) + " " + random.nextInt(2, 9) + " count";
                case DIAGONALS -> random.nextInt(1, 1_000_000);
                case DICE -> random.nextInt(-99, 99) + "X" + random.nextInt(-99, 99) + "Y.";
                case NINJA -> random.nextInt(1, 3) + " 1 1 1 " + "LBRF".charAt(random.nextInt(4));
              });
    }
    return text.toString();
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
