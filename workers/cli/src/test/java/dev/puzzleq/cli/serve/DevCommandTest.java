package dev.puzzleq.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.cli.common.InProcess;
import dev.puzzleq.testing.Program;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DevCommandTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "--bootstrap-server",
        "--command-config",
        "--replication-factor",
        "--no-create-topics",
        "--instance-id"
      })
  void anOptionThatIsForOtherClustersIsNeitherListedNorTaken(String option) {
    assertThat(printed("worker", "--help")).contains(option);
    assertThat(printed("dev", "--help"))
        .isEqualTo(printed("help", "dev"))
        .contains("--data-dir", "--threads")
        .doesNotContain(option);

    Program.Result result = InProcess.run("", "dev", "--port=-1", option + "=true");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("Unknown option: '" + option);
  }

  private static String printed(String... arguments) {
    PrintStream real = System.out;
    var out = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    try {
      assertThat(InProcess.run("", arguments).status()).isZero();
    } finally {
      System.setOut(real);
    }
    return out.toString(UTF_8);
  }
}
