package dev.puzzleq.cli.contest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.cli.common.InProcess;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Program.Result;
import dev.puzzleq.testing.Tools;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;

/** A folder of submissions, judged in the sandbox. Skips the test where a tool is missing. */
final class Classroom {
  final Path folder;
  final Path csv;

  Classroom(Path directory) throws IOException {
    requireTools();
    folder = Files.createDirectories(directory.resolve("class"));
    csv = directory.resolve("marks.csv");
  }

  /** The sandbox sees only what is installed in the system's own folders. */
  static void requireTools() {
    Tools.installed("--unshare-user --disable-userns --ro-bind / / true", "bwrap");
    Tools.installed("--version", "/usr/bin/python3");
    Tools.installed("--version", "/usr/bin/g++");
  }

  static String program(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/programs", name));
  }

  static String example(String name) throws IOException {
    return Files.readString(Program.ROOT.resolve("examples/grading/submissions").resolve(name));
  }

  /** The source with one part of it replaced. */
  static String changed(String source, String part, String replacement) {
    assertThat(source).containsOnlyOnce(part);
    return source.replace(part, replacement);
  }

  Path handIn(String name, String source) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), source);
  }

  Result judge(String puzzle, String... options) {
    Stream<String> words = Stream.of("judge", puzzle, "--submissions=" + folder, "--csv=" + csv);
    return InProcess.run("", Stream.concat(words, Stream.of(options)).toArray(String[]::new));
  }

  /** The verdicts in a student's row of the CSV, by the name of the test. */
  Map<String, String> verdicts(String student) throws IOException {
    List<CSVRecord> rows =
        CSVFormat.RFC4180
            .builder()
            .setHeader()
            .get()
            .parse(new StringReader(Files.readString(csv)))
            .getRecords();
    Map<String, String> row =
        rows.stream().filter(it -> it.get(0).equals(student)).findFirst().orElseThrow().toMap();
    row.keySet().removeAll(List.of("\uFEFFstudent", "passed", "total"));
    assertThat(row).isNotEmpty();
    return row;
  }
}
