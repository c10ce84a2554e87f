package dev.puzzleq.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.solvers.Text;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonTest {
  private static final String DIE = "position (9998999990001,-1000), 5 dots";

  @ParameterizedTest
  @ValueSource(
      strings = {
        DIE,
        "\uFEFF" + DIE + "\r\n\r\n\u001A",
        "POSITION\t(9998999990001,−1000),\u00A05\nDots ",
        "position (09998999990001,–001000), 05 dots"
      })
  void acceptsUntidyForms(String output) {
    assertThat(difference(output, DIE)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "10", "1 00", "1000", "-100", "100.0", "100x"})
  void refusesAnotherNumber(String output) {
    assertThat(difference(output, "100")).isPresent();
  }

  @Test
  void namesOnlyTheFirstDifference() {
    assertThat(difference("0\r\n\r\n  7\r\n8", "0", "2", "1"))
        .contains("my.out:3:3: expected '2' in answer 2, but found '7'");
  }

  @Test
  void noticesAnOutputThatIsTooShortOrTooLong() {
    assertThat(difference("fails\n", "fails", "succeeds"))
        .contains("my.out:2:1: expected 'succeeds' in answer 2, but the text ends here");
    assertThat(difference("fails\nfails", "fails"))
        .contains("my.out:2:1: expected no more answers, but found 'fails'");
  }

  @Test
  void showsAWildTokenShortAndPrintable() {
    assertThat(difference("\u001B[2J" + "x".repeat(100_000), "0").orElseThrow())
        .contains("\\u001b[2J")
        .hasSizeLessThan(150);
  }

  private static Optional<String> difference(String output, String... right) {
    var comparison = new Comparison(new Input(Path.of("my.out")), Text.of(output));
    for (String line : right) {
      comparison.expect(line);
    }
    return comparison.firstDifference();
  }
}
