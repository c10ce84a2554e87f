package dev.puzzleq.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.ManyShows;
import dev.puzzleq.testing.Program;
import dev.puzzleq.testing.Samples;
import dev.puzzleq.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * What earlier releases wrote opens whole, and what {@code dev} adds to it has a bound.
 *
 * <p>Each release's directory is from {@code dev --partitions 2 --puzzles wallgrid}, and has the
 * same grids. "gone" was deleted, "replaced" was larger, and "again" was deleted and made anew.
 * Five of the changes left receipts. The release's export is of that directory.
 */
class StoredDataIT {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"0.2.0, 8", "0.3.0, 9", "0.4.0, 6"})
  void anExportOpensWhole(String release, int jobs) throws Exception {
    try (var kafka = new Deployment()) {
      kafka.startWorkers();
      Program.Result restore =
          kafka.run("", "submit", Samples.file("export-" + release + ".jsonl").toString());

      assertThat(restore.status()).as(restore.toString()).isZero();
      assertThat(restore.out()).hasLineCount(jobs);
      hasTheGridsOfTheSample(kafka);
      assertThat(kafka.tail(kafka.topics.events("wallgrid")).all())
          .as("followers see each grid once, and whole")
          .hasSize(5);
    }
  }

  @Test
  void aDevDirectoryOpensWhole() throws Exception {
    try (Program dev = dev("0.3.0");
        Deployment kafka = deployment(dev)) {
      hasTheGridsOfTheSample(kafka);
      JsonNode dug = kafka.ask("wallgrid", "castle", "{'op':'remove','x':3,'y':2,'ifVersion':3}");
      assertThat(dug.at("/result/rooms")).hasToString("2");
      assertThat(kafka.ask("wallgrid", "gone", "{'op':'create','n':3}").get("version").asLong())
          .isGreaterThan(2);
    }
  }

  @Test
  @Tag("ci")
  void soDoesADevDirectoryWithoutVersions() throws Exception {
    try (Program dev = dev("0.2.0");
        Deployment kafka = deployment(dev)) {
      hasTheGridsOfTheSample(kafka);
      assertThat(kafka.ask("wallgrid", "castle", "{'op':'remove','x':3,'y':2}").at("/result/rooms"))
          .hasToString("2");
    }
  }

  @Test
  @Tag("slow")
  void devBoundsTheRepliesAndNothingElse() throws Exception {
    try (Program dev = dev("0.2.0", "--reply-topics=*");
        Deployment kafka = deployment(dev)) {
      List<String> unbounded =
          List.of(
              kafka.topics.requests("wallgrid"),
              kafka.topics.state("wallgrid"),
              kafka.topics.events("wallgrid"),
              kafka.topics.deadLetters(),
              kafka.createTopic("other.dice.requests", 1, Map.of()),
              kafka.createTopic("puzzles.replies.kept", 1, Map.of("retention.bytes", "-1")));

      ManyShows.areTrimmed(kafka);

      Wait.forCondition("the files are gone")
          .ignoreExceptions()
          .until(
              () ->
                  FileUtils.sizeOf(directory.resolve("kafka/puzzles.replies.shows-0").toFile())
                      < 170 << 20);
      assertThat(unbounded).allMatch(topic -> ManyShows.retentionBytes(kafka, topic) == -1);
    }
  }

  private static void hasTheGridsOfTheSample(Deployment kafka) throws IOException {
    assertThat(rows(kafka, "castle")).containsExactly("#####", "#.#.#", "#####", "##.##", "#####");
    assertThat(rows(kafka, "replaced")).containsExactly("####", "####", "##.#", "####");
    assertThat(rows(kafka, "again")).containsExactly("####", "####", "####", "####");
    assertThat(kafka.ask("wallgrid", "żółw", "{'op':'count'}").at("/result/rooms"))
        .hasToString("2");
    assertThat(kafka.ask("wallgrid", "gone", "{'op':'count'}").at("/error/code").asString())
        .isEqualTo("NOT_FOUND");
    assertThat(withoutVersions(kafka.run("", "grids", "--export").out()))
        .containsExactlyInAnyOrderElementsOf(
            withoutVersions(Files.readString(Samples.file("export-0.4.0.jsonl"))));
  }

  private static List<String> withoutVersions(String export) {
    return export.replaceAll("\"version\":\\d+", "").lines().toList();
  }

  private static List<String> rows(Deployment kafka, String grid) {
    return kafka
        .ask("wallgrid", grid, "{'op':'show'}")
        .at("/result/rows")
        .valueStream()
        .map(row -> row.asString())
        .toList();
  }

  private Program dev(String release, String... options) throws IOException {
    Samples.unpack("dev-" + release + ".zip", directory);
    var arguments =
        new ArrayList<>(
            List.of("dev", "--port=0", "--puzzles=wallgrid", "--data-dir=" + directory));
    arguments.addAll(List.of(options));
    return Program.start(arguments.toArray(String[]::new));
  }

  private static Deployment deployment(Program dev) {
    String address = dev.awaitLog("ready for jobs at (\\S+)").group(1);
    return new Deployment(Map.of("bootstrap.servers", address), "puzzles");
  }
}
