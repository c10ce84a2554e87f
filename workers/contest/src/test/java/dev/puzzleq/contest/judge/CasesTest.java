package dev.puzzleq.contest.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.solve.Contest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CasesTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "wallgrid, 3659226674",
    "diagonals, 3971113101",
    "dice, 1571922120",
    "ninja, 1921698045"
  })
  void aSeedGivesTheSameFilesEverywhere(String puzzle, long checksum) throws IOException {
    assertThat(checksum(puzzle, Cases.DEFAULT_SEED)).isEqualTo(checksum);
    assertThat(checksum(puzzle, 2)).isNotEqualTo(checksum);
  }

  @Test
  void wallgridKeepsToTheContestsLimits() throws IOException {
    List<List<String>> tests = tests("wallgrid");

    assertThat(tests.stream().mapToInt(lines -> Integer.parseInt(lines.get(0))).max())
        .hasValue(100);
    assertThat(tests.stream().mapToInt(lines -> lines.size() - 1).max()).hasValue(10_000);
  }

  @Test
  void diagonalsKeepsToTheContestsLimits() throws IOException {
    List<List<String>> tests = tests("diagonals");

    assertThat(tests.stream().mapToInt(List::size).max()).hasValue(1_000_000);
    assertThat(tests.stream().flatMap(List::stream).mapToLong(Long::parseLong).max())
        .hasValue(1_000_000_000_000_000L);
  }

  @Test
  void diceKeepsToTheContestsLimits() throws IOException {
    List<List<String>> tests = tests("dice");

    assertThat(tests.stream().mapToInt(lines -> lines.size() - 1).max()).hasValue(50);
    assertThat(tests.stream().flatMap(List::stream))
        .allMatch(line -> line.length() <= 1_000 && !line.matches(".*\\d{8}.*"));
  }

  @Test
  void ninjaKeepsToTheContestsLimits() throws IOException {
    List<String[]> sizes =
        tests("ninja").stream()
            .flatMap(List::stream)
            .map(line -> line.split(" ", -1))
            .filter(words -> words.length == 2)
            .toList();

    assertThat(sizes.stream().mapToInt(words -> Integer.parseInt(words[0])).max()).hasValue(250);
    assertThat(sizes.stream().mapToInt(words -> Integer.parseInt(words[1])).max()).hasValue(500);
  }

  private List<List<String>> tests(String puzzle) throws IOException {
    List<List<String>> tests = new ArrayList<>();
    for (Input input : Cases.write(Contest.of(puzzle), 3, directory)) {
      tests.add(Files.readAllLines(input.path()));
    }
    return tests;
  }

  private long checksum(String puzzle, long seed) throws IOException {
    var checksum = new CRC32();
    for (Input input : Cases.write(Contest.of(puzzle), seed, directory)) {
      checksum.update(Files.readAllBytes(input.path()));
    }
    return checksum.getValue();
  }
}
