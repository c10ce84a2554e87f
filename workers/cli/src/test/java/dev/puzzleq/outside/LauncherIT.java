package dev.puzzleq.outside;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Checkout;
import dev.puzzleq.testing.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code ./puzzleq} where {@code ln} fails, with a Maven that notes its runs and copies the jar.
 */
class LauncherIT {
  @TempDir Path tools;
  private Checkout checkout;

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    checkout = Checkout.in(folder.resolve("a checkout"));
    tool("ln", "exit 1");
    tool("mvn", "echo run >>builds; cp '" + Program.JAR + "' workers/cli/target/puzzleq.jar");
  }

  private void tool(String name, String script) throws IOException {
    Path file = Files.writeString(tools.resolve(name), "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private Program version() {
    String path = tools + File.pathSeparator + System.getenv("PATH");
    return checkout.launch(Map.of("PATH", path), "--version");
  }

  @Test
  void twoAtOnceBuildOnceAndBothRun() {
    try (var first = version();
        var second = version()) {
      assertThat(first.finish().out()).as(first.err()).startsWith("puzzleq ");
      assertThat(second.finish().out()).as(second.err()).startsWith("puzzleq ");
    }
    assertThat(checkout.root().resolve("builds")).hasContent("run");
  }

  @Test
  void theLockOfABuildThatWasKilledIsTakenOver() throws IOException {
    checkout.built();
    Path lock = Files.writeString(checkout.target().resolve("building"), "2147483646\n");

    try (var launcher = version()) {
      assertThat(launcher.finish().out()).as(launcher.err()).startsWith("puzzleq ");
    }
    assertThat(lock).doesNotExist();
  }

  @Test
  void aLockThatCanNeverBeMadeIsAnError() throws IOException {
    Files.createDirectories(checkout.target().resolve("building"));

    try (var launcher = version()) {
      assertThat(launcher.finish().status()).isEqualTo(2);
      assertThat(launcher.err()).contains("cannot build", "building");
    }
  }
}
