package dev.puzzleq.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalesIT {
  /**
   * What {@code dev --partitions 2 --puzzles wallgrid} of release 0.1.0 wrote under ar-EG. It has
   * the grids "castle" and "żółw", and "gone" was deleted. Never change it: add other samples.
   */
  private static final String SAMPLE = "dev-0.1.0-arabic.zip";

  @TempDir Path directory;

  @Test
  void aDirectoryOfTheFirstReleaseOpensWholeUnderArabicAndThenTurkish() throws IOException {
    Samples.unpack(SAMPLE, directory);
    try (Program arabic = dev("ar", "EG");
        PuzzleClient client = PuzzleClient.connect(address(arabic))) {
      assertThat(client.grid("castle").show().join().rows())
          .containsExactly("#####", "#.#.#", "#####", "##.##", "#####");
      client.grid("new").create(3).join();
      client.grid("new").remove(2, 2).join();
      arabic.signal("TERM");
      assertThat(arabic.finish().status()).isZero();
    }
    try (Program turkish = dev("tr", "TR");
        PuzzleClient client = PuzzleClient.connect(address(turkish))) {
      assertThat(client.grid("new").count().join()).isEqualTo(1);
      assertThat(client.grid("żółw").count().join()).isEqualTo(2);
      assertThat(grids("ar", "EG", turkish, "castle")).containsPattern("castle +5 +[01] +3 +3 +20");
      assertThat(grids("tr", "TR", turkish, "--export"))
          .hasLineCount(6)
          .contains("{\"n\":5,\"tiles\":{\"0\":\"QAEC\"}}")
          .doesNotContain("gone");
    }
  }

  private Program dev(String language, String country) {
    return start(
        language,
        country,
        List.of("dev", "--port=0", "--puzzles=wallgrid", "--data-dir=" + directory));
  }

  private static String grids(String language, String country, Program dev, String... options) {
    var arguments = new ArrayList<>(List.of("grids", "--bootstrap-server=" + address(dev)));
    arguments.addAll(List.of(options));
    try (Program grids = start(language, country, arguments)) {
      return grids.finish().out();
    }
  }

  private static Program start(String language, String country, List<String> arguments) {
    return new Program(
        Program.puzzleq(arguments.toArray(String[]::new)),
        Map.of("JAVA_TOOL_OPTIONS", "-Duser.language=" + language + " -Duser.country=" + country));
  }

  private static String address(Program dev) {
    return dev.awaitLog("ready for jobs at (\\S+)").group(1);
  }
}
