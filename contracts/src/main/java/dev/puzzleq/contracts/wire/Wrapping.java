package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * A layer that a caller's serializer put around a request.
 *
 * @param name what to call the layer in a message
 * @param field the field that holds the request, if the layer is an object
 * @param content the bytes inside the layer; null if that field holds nothing that could be a
 *     request
 */
@SuppressWarnings("ArrayRecordComponent") // wrappings are never compared
record Wrapping(String name, @Nullable String field, byte @Nullable [] content) {
  /** A zero byte, then a schema id of four bytes. */
  private static final int SCHEMA_ID_END = 5;

  /** How an object starts, if encoded as a string any number of times. */
  private static final Pattern ENCODED_OBJECT = Pattern.compile("[\\s\\\\\"\\uFEFF]*+\\{");

  /** The quick test that spares an ordinary request a second reading. */
  static boolean isPossibleWith(Map<String, ?> fields) {
    return fields.containsKey("payload") || fields.containsKey("specversion");
  }

  /**
   * The outermost layer of a value, or null if it has none. An object that has one of the request
   * fields is a request, whatever else it holds, because a request may carry unknown fields of any
   * name.
   */
  static @Nullable Wrapping around(byte[] value, Set<String> requestFields) {
    if (hasSchemaId(value)) {
      byte[] rest = Arrays.copyOfRange(value, SCHEMA_ID_END, value.length);
      return ENCODED_OBJECT.matcher(new String(rest, UTF_8)).lookingAt()
          ? new Wrapping("Schema Registry's framing", null, rest)
          : null;
    }
    if (JsonIn.readableBytes(value) < value.length) {
      return null;
    }
    try (JsonParser parser = Parsers.of(value, value.length)) {
      JsonToken first = parser.nextToken();
      Wrapping found =
          first == JsonToken.VALUE_STRING
              ? inString(parser.getString())
              : first == JsonToken.START_OBJECT ? inObject(parser, value, requestFields) : null;
      return found != null && parser.nextToken() == null ? found : null;
    } catch (JacksonException e) {
      return null; // reading the value as a plain request reports the fault
    }
  }

  /** UTF-16 also starts with a zero byte, but as an id its brace would be over two billion. */
  private static boolean hasSchemaId(byte[] value) {
    return value.length >= SCHEMA_ID_END && value[0] == 0 && value[1] != '{';
  }

  private static @Nullable Wrapping inString(String text) {
    return ENCODED_OBJECT.matcher(text).lookingAt() && UTF_8.newEncoder().canEncode(text)
        ? new Wrapping("a JSON string", null, text.getBytes(UTF_8))
        : null;
  }

  private static @Nullable Wrapping inObject(
      JsonParser parser, byte[] value, Set<String> requestFields) {
    var seen = new HashSet<String>();
    byte[] payload = null;
    byte[] data = null;
    byte[] decoded = null;
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      JsonToken token = parser.nextToken();
      if (requestFields.contains(name) && token != JsonToken.VALUE_NULL) {
        return null;
      }
      switch (name) {
        case "payload" -> payload = slice(parser, value);
        case "data" -> data = slice(parser, value);
        case "data_base64" -> decoded = decode(parser);
        case "schema", "specversion" -> parser.skipChildren();
        default -> {
          parser.skipChildren();
          continue;
        }
      }
      if (!seen.add(name)) {
        return null;
      }
    }
    if (seen.contains("specversion")) {
      return data == null && seen.contains("data_base64")
          ? new Wrapping("a CloudEvent", "data_base64", decoded)
          : new Wrapping("a CloudEvent", "data", data);
    }
    return seen.contains("schema") && seen.contains("payload")
        ? new Wrapping("Kafka Connect's envelope", "payload", payload)
        : null;
  }

  /** The object at the parser as it was written, or a string that is itself a wrapping. */
  private static byte @Nullable [] slice(JsonParser parser, byte[] value) {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    boolean holdsRequest =
        parser.hasToken(JsonToken.START_OBJECT)
            || (parser.hasToken(JsonToken.VALUE_STRING) && inString(parser.getString()) != null);
    parser.skipChildren();
    int end = (int) parser.currentLocation().getByteOffset();
    return holdsRequest ? Arrays.copyOfRange(value, start, end) : null;
  }

  private static byte @Nullable [] decode(JsonParser parser) {
    try {
      return parser.hasToken(JsonToken.VALUE_STRING)
          ? Base64.getDecoder().decode(parser.getString())
          : null;
    } catch (IllegalArgumentException notBase64) {
      return null;
    } finally {
      parser.skipChildren();
    }
  }
}
