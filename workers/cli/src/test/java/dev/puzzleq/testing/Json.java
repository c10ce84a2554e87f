package dev.puzzleq.testing;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** JSON for tests, read by a parser other than the one under test. */
public final class Json {
  private static final JsonMapper MAPPER = new JsonMapper();

  private Json() {}

  public static JsonNode parse(byte[] bytes) {
    return MAPPER.readTree(bytes);
  }

  public static JsonNode parse(String text) {
    return MAPPER.readTree(text);
  }

  /** Lets a test write JSON with single quotes. */
  public static String quoted(String text) {
    return text.replace('\'', '"');
  }

  public static JsonNode of(String singleQuoted) {
    return parse(quoted(singleQuoted));
  }
}
