package dev.puzzleq.cli.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeSpanTest {
  @ParameterizedTest
  @CsvSource({
    "1ms, PT0.001S",
    "2s, PT2S",
    "10m, PT10M",
    "' 24H ', PT24H",
    "30d, P30D",
    "36500d, P36500D",
    "1.5h, PT90M"
  })
  void readsANumberAndAUnit(String typed, Duration meant) {
    assertThat(new TimeSpan().convert(typed)).isEqualTo(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "30",
        "d",
        "0s",
        "-1h",
        "-PT1H",
        "1us",
        "2w",
        "1,5h",
        "1h30m",
        "36501d",
        "99999999999999999999d"
      })
  void refusesAnythingElseWithExamples(String typed) {
    assertThatThrownBy(() -> new TimeSpan().convert(typed))
        .hasMessageContaining("is not a duration such as 2s");
  }
}
