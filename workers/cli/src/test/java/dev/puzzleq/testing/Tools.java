package dev.puzzleq.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.util.List;

/**
 * Finds the programs that some tests need besides a JDK and Maven. A test whose program is missing
 * is skipped, or fails if {@code REQUIRE_TOOLS} is set, as it is in {@code .ci/run}.
 */
public final class Tools {
  private Tools() {}

  /** The first of the programs that succeeds with these arguments. */
  public static String installed(String arguments, String... programs) {
    for (String program : programs) {
      if (Program.run("", List.of("sh", "-c", program + " " + arguments)).status() == 0) {
        return program;
      }
    }
    return missing("not installed: " + programs[0] + " " + arguments + " fails");
  }

  /** A distribution's package serves its own Python, which need not be first on the PATH. */
  public static String pythonWith(String module) {
    return installed("-c 'import " + module + "'", "python3", "/usr/bin/python3");
  }

  /** Ends the test, and so never returns. */
  public static String missing(String why) {
    assertThat(System.getenv("REQUIRE_TOOLS")).withFailMessage(why).isNull();
    return abort(why);
  }
}
