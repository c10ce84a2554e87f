package dev.puzzleq.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The files of jobs whose right replies are known. */
public final class Cases {
  private Cases() {}

  /** All but {@code wrapped}, whose cases are whole records and not requests. */
  public static List<String> files() {
    return List.of(
        "wallgrid", "saper", "diagonals", "dice", "ninja", "input-faults", "grading", "fields");
  }

  public static List<JsonNode> in(String file) throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/cases", file + ".jsonl")).stream()
        .map(Json::parse)
        .toList();
  }
}
