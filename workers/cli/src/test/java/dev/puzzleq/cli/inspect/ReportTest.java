package dev.puzzleq.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void noTwoKeysAreShownAlike() {
    assertThat(Report.text(new byte[] {-1})).isEqualTo("hex:ff");
    assertThat(Report.text("hex:ff".getBytes(UTF_8))).isEqualTo("hex:6865783a6666");
  }
}
