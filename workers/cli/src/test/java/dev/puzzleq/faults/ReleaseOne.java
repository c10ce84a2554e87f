package dev.puzzleq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The jar of the first release, built from this repository's history and kept under target. */
final class ReleaseOne {
  static final String COMMIT = "fe37b59b9f2ffd6d1096ab566e4b4b954b7d48b2";
  private static final Path JAR = Path.of("target/release-1.jar").toAbsolutePath();

  private ReleaseOne() {}

  /** Builds in the scratch directory, unless {@code -Drelease1.jar} or an earlier run gives one. */
  static Path jar(Path scratch) throws IOException {
    String given = System.getProperty("release1.jar");
    if (given != null) {
      return Path.of(given);
    }
    if (!Files.exists(JAR)) {
      String clone = scratch.resolve("release-1").toString();
      run("git", "clone", "--quiet", "--no-checkout", Program.ROOT.toString(), clone);
      run("git", "-C", clone, "checkout", "--quiet", COMMIT);
      run(
          "mvn",
          "-B",
          "-q",
          "-f",
          clone,
          "-Dquick",
          "-Dmaven.test.skip",
          "-pl",
          "workers/cli",
          "-am",
          "package");
      Files.move(Path.of(clone, "workers/cli/target/puzzleq.jar"), JAR);
    }
    return JAR;
  }

  private static void run(String... command) {
    Program.Result result = Program.run("", List.of(command));
    assertThat(result.status())
        .as(
            "building release 0.1, which needs git and a clone with its whole history, or -Drelease1.jar=PATH: %s",
            result)
        .isZero();
  }
}
