package dev.puzzleq.contest.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contest.picture.GridPicture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputsTest {
  private static final Consumer<String> NO_PRINTING = Assertions::fail;

  @TempDir Path directory;

  @Test
  void namesOutputsAfterTheirInputs() {
    List<Input> inputs = inputs("a.in", "b.TXT", "c.in.1", "c.in.2");
    var outputs = new Outputs(inputs, directory, null);

    inputs.forEach(input -> outputs.write(input, out -> out.line("1"), NO_PRINTING));

    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("a.out", "b.out", "c.in.1.out", "c.in.2.out");
  }

  @Test
  void refusesTwoInputsWithOneOutput() {
    assertThatThrownBy(() -> new Outputs(inputs("x/a.in", "y/a.txt"), directory, null))
        .hasMessageContainingAll("a.out would be both", "x/a.in", "y/a.txt");
  }

  @Test
  void refusesAnOutputThatIsAnInputUnderAnotherName() throws IOException {
    Files.createSymbolicLink(
        directory.resolve("a.in"), Files.createFile(directory.resolve("a.out")));

    assertThatThrownBy(() -> new Outputs(inputs("a.in"), directory, null))
        .hasMessageContaining("a.out would be both the input");
  }

  @Test
  void aPictureNeverReplacesAnInput() throws IOException {
    Path input = Files.writeString(directory.resolve("p-2.svg"), "kept");
    var outputs = new Outputs(inputs("p-2.svg"), directory, directory.resolve("p.svg"));

    assertThatThrownBy(
            () ->
                outputs.write(
                    new Input(input),
                    out ->
                        Stream.of("#", "#")
                            .forEach(row -> out.picture(() -> GridPicture.of(List.of(row)))),
                    NO_PRINTING))
        .hasMessageContaining("p-2.svg would be both the input");
    assertThat(directory.toFile().list()).containsExactly("p-2.svg");
    assertThat(input).hasContent("kept");
  }

  @Test
  void keepsTheOrderOfLinesThatWentToDisk() {
    List<String> lines = IntStream.range(0, 300_000).mapToObj(Integer::toString).toList();
    List<Input> inputs = inputs("a.in");

    new Outputs(inputs, directory, null)
        .write(inputs.get(0), out -> lines.forEach(out::line), NO_PRINTING);

    assertThat(directory.resolve("a.out")).content().isEqualTo(String.join("\n", lines) + "\n");
  }

  @Test
  void anUnfinishedDraftLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(directory.resolve("a.out"), "old");

    assertThatThrownBy(
            () ->
                Draft.publish(
                    file,
                    draft -> {
                      draft.line("new".repeat(100_000));
                      throw new IllegalStateException("cut short");
                    }))
        .hasMessage("cut short");
    assertThat(file).hasContent("old");
    assertThat(directory.toFile().list()).containsExactly("a.out");
  }

  private List<Input> inputs(String... names) {
    return Stream.of(names).map(directory::resolve).map(Input::new).toList();
  }
}
