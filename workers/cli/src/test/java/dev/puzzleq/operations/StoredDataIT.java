package dev.puzzleq.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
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
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What release 0.2.0 wrote opens whole, and what {@code dev} adds to it has a bound. */
class StoredDataIT {
  /**
   * From {@code dev --partitions 2 --puzzles wallgrid}. "gone" was deleted, "replaced" was larger,
   * and "again" was deleted and made anew. Five of the changes left receipts.
   */
  private static final String DIRECTORY = "dev-0.2.0.zip";

  /** The export of that directory. */
  private static final Path EXPORT = Samples.file("export-0.2.0.jsonl");

  @TempDir Path directory;

  @Test
  void anExportOpensWhole() throws Exception {
    try (var kafka = new Deployment()) {
      kafka.startWorkers();
      Program.Result restore = kafka.run("", "submit", EXPORT.toString());
      assertThat(restore.status()).as(restore.toString()).isZero();
      hasTheGridsOfTheSample(kafka);
    }
  }

  @Test
  @Tag("own-broker")
  void aDevDirectoryOpensWhole() throws Exception {
    try (Program dev = dev();
        Deployment kafka = deployment(dev)) {
      hasTheGridsOfTheSample(kafka);
      assertThat(kafka.ask("wallgrid", "castle", "{'op':'remove','x':3,'y':2}").at("/result/rooms"))
          .hasToString("2");
    }
  }

  @Test
  @Tag("own-broker")
  @Tag("slow")
  void devBoundsTheRepliesAndNothingElse() throws Exception {
    try (Program dev = dev("--reply-topics=*");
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
    assertThat(
            kafka
                .run("", "grids", "--export")
                .out()
                .lines()
                .map(Json::parse)
                .filter(line -> line.has("puzzle") && !line.get("op").asString().equals("import")))
        .isEqualTo(Files.readAllLines(EXPORT).stream().map(StoredDataIT::asExportedNow).toList());
  }

  private static JsonNode asExportedNow(String line) {
    var job = (ObjectNode) Json.parse(line);
    return job.get("op").asString().equals("create") ? job.put("imported", true) : job;
  }

  private static List<String> rows(Deployment kafka, String grid) {
    return kafka
        .ask("wallgrid", grid, "{'op':'show'}")
        .at("/result/rows")
        .valueStream()
        .map(row -> row.asString())
        .toList();
  }

  private Program dev(String... options) throws IOException {
    Samples.unpack(DIRECTORY, directory);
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
