package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.testing.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class CheckedJobsTest {
  private static final String CREATE =
      Json.quoted("{'puzzle':'wallgrid','key':'ż','op':'create','n':5,'replace':true}\n");
  private static final String REMOVE =
      Json.quoted("{'puzzle':'wallgrid','key':'ż','op':'remove','cells':[[2,2]]}\n");
  private static final String FIRST = Json.quoted("{'export':'grids'}\n");
  private static final String LAST = Json.quoted("{'exportedJobs':2}\n");
  private static final String EXPORT = FIRST + CREATE + REMOVE + LAST;

  /** An export as somebody saved it. */
  record Saved(String mark, String text, String charset) {
    byte[] bytes(String content) {
      return (mark + content).getBytes(Charset.forName(charset));
    }
  }

  static Stream<Saved> savedExports() {
    String windows = EXPORT.replace("\n", "\r\n");
    return Stream.of(
        new Saved("", EXPORT, "UTF-8"),
        new Saved("\uFEFF", windows, "UTF-8"),
        new Saved("\uFEFF", windows, "UTF-16LE"),
        new Saved("", pretty(EXPORT, "\n"), "UTF-8"),
        new Saved("", "[\n" + pretty(EXPORT, ",\n") + "\n]", "UTF-8"));
  }

  @ParameterizedTest
  @MethodSource("savedExports")
  void aWholeExportGivesItsJobsAlone(Saved saved) throws IOException {
    byte[] once = saved.bytes(saved.text());
    assertThat(jobs(once)).isEqualTo(parsed(CREATE + REMOVE));
    byte[] twice = saved.bytes(saved.text() + saved.mark() + saved.text());
    assertThat(jobs(twice)).isEqualTo(parsed(CREATE + REMOVE + CREATE + REMOVE));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Picked up JAVA_TOOL_OPTIONS: -Xmx1g", "NOTE: Picked up JDK_JAVA_OPTIONS: -Xmx1g"})
  void whatTheJvmPrintsOnATerminalBeforeAnExportIsNoJob(String notice) throws IOException {
    byte[] saved = (notice + "\r\n" + EXPORT).getBytes(UTF_8);
    assertThat(jobs(saved)).isEqualTo(parsed(CREATE + REMOVE));
  }

  @ParameterizedTest
  @MethodSource("savedExports")
  void anExportThatIsCutAtAnyByteGivesNoJob(Saved saved) {
    for (String before : List.of("", saved.text())) {
      byte[] whole = saved.bytes(before + saved.text().strip());
      for (int cut = saved.bytes(before).length + 1; cut < whole.length; cut++) {
        refused(Arrays.copyOf(whole, cut));
      }
    }
  }

  @Test
  void aCutExportIsRefusedAlthoughAWholeOneFollows() {
    for (int cut = FIRST.length(); cut < EXPORT.strip().length(); cut++) {
      refused((EXPORT.substring(0, cut) + EXPORT).getBytes(UTF_8));
    }
  }

  @Test
  void anExportThatLostOrSpoiledALineIsRefused() {
    assertThat(refused((FIRST + CREATE + LAST).getBytes(UTF_8)))
        .hasMessageContaining("has 1 jobs, but its last line counts 2");
    assertThat(refused((FIRST + CREATE + "{oops\n" + LAST).getBytes(UTF_8)))
        .hasMessageContaining("damaged at line 3");
  }

  @Test
  void linesTakenFromAnExportArePlainJobs() throws IOException {
    assertThat(jobs(CREATE.getBytes(UTF_8))).isEqualTo(parsed(CREATE));
    assertThat(jobs((REMOVE + LAST).getBytes(UTF_8))).isEqualTo(parsed(REMOVE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.0", "\"2\"", "2,\"key\":\"added\""})
  void theMarksMayComeBackFromAToolThatRewritesEveryLine(String count) throws IOException {
    String first = Json.quoted("{'key':'added','export':'grids'}\n");
    String whole = first + CREATE + REMOVE + LAST.replace("2", count);
    assertThat(jobs(whole.getBytes(UTF_8))).isEqualTo(parsed(CREATE + REMOVE));
    refused((first + CREATE).getBytes(UTF_8));
  }

  @Test
  void aJobWithTheFieldsOfTheMarksIsStillAJob() throws IOException {
    String job = Json.quoted("{'puzzle':'dice','export':'grids','exportedJobs':1}");
    assertThat(jobs(job.getBytes(UTF_8))).isEqualTo(parsed(job));
  }

  @Test
  void plainJobsMayStandAroundAnExport() throws IOException {
    assertThat(jobs((REMOVE + EXPORT + CREATE).getBytes(UTF_8)))
        .isEqualTo(parsed(REMOVE + CREATE + REMOVE + CREATE));
  }

  @Test
  void anExportOfNoGridsIsWhole() throws IOException {
    assertThat(jobs((FIRST + ExportMarks.last(0)).getBytes(UTF_8))).isEmpty();
  }

  @Test
  void indentationDoesNotPushTheLargestJobOverTheLimit() throws IOException {
    String large = REMOVE.replace("[2,2]", "[999,999],".repeat(19_999) + "[2,2]");
    String indented =
        (FIRST + CREATE + large + LAST).replaceAll("[\\[,]", "$0\r\n" + " ".repeat(16));
    assertThat(jobs(indented.getBytes(UTF_8))).isEqualTo(parsed(CREATE + large));
  }

  private static String pretty(String lines, String between) {
    return parsed(lines).stream()
        .map(JsonNode::toPrettyString)
        .collect(Collectors.joining(between));
  }

  private static List<JsonNode> parsed(String lines) {
    return lines.lines().map(Json::parse).toList();
  }

  private static CheckedJobs open(byte[] bytes) {
    return new CheckedJobs(new JobFile("backup", new ByteArrayInputStream(bytes), 0));
  }

  private static List<JsonNode> jobs(byte[] bytes) throws IOException {
    try (CheckedJobs jobs = open(bytes)) {
      return Stream.generate(jobs::next)
          .takeWhile(Objects::nonNull)
          .map(piece -> Json.parse(piece.text()))
          .toList();
    }
  }

  private static Exit refused(byte[] bytes) {
    Exit exit =
        catchThrowableOfType(
            Exit.class,
            () -> {
              try (CheckedJobs jobs = open(bytes)) {
                jobs.next();
              }
            });
    assertThat(exit).as(new String(bytes, UTF_8)).hasFieldOrPropertyWithValue("status", Exit.USAGE);
    return exit;
  }
}
