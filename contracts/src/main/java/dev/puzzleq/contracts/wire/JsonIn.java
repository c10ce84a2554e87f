package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.internal.Id;
import dev.puzzleq.contracts.internal.Numeral;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.internal.Value;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads a record's value as one JSON object, strictly and in one pass. A fault is held back until
 * {@link #root} is asked for, so that an error reply can still carry the id.
 */
public final class JsonIn {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final int DIGITS_THAT_FIT_A_LONG = 18;

  private final boolean idOnly;
  private Map<String, @Nullable Object> fields = Map.of();
  private @Nullable Rejection fault;
  private @Nullable Rejection idFault;
  private @Nullable Id id;

  private JsonIn(boolean idOnly) {
    this.idOnly = idOnly;
  }

  public static JsonIn read(byte @Nullable [] bytes) {
    var quick = new JsonIn(false);
    boolean clean =
        bytes != null
            && bytes.length > 0
            && validUtf8(bytes) == bytes.length
            && Parsers.tryRunning(bytes, quick::readCleanObject);
    return clean ? quick : new JsonIn(false).readClosely(bytes);
  }

  /** Looks for the id and builds nothing else, which suits a value that is over the size limit. */
  public static JsonIn skim(byte @Nullable [] bytes) {
    return new JsonIn(true).readClosely(bytes);
  }

  public @Nullable Id id() {
    return id;
  }

  /**
   * The object that was read.
   *
   * @throws Rejection if the value was not one JSON object with a legal id
   */
  public Value root() {
    if (fault != null) {
      throw fault;
    }
    if (idFault != null) {
      throw idFault;
    }
    return new Value(fields);
  }

  private boolean readCleanObject(JsonParser parser) {
    try {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return false;
      }
      fields = readObject(parser, 1);
      return true;
    } catch (JacksonException | Rejection e) {
      return false; // to be read again, closely, to say what is wrong and where
    }
  }

  private JsonIn readClosely(byte @Nullable [] bytes) {
    if (bytes == null || bytes.length == 0) {
      malformed("the value is " + (bytes == null ? "null" : "empty"));
      return this;
    }
    int start = bytes.length >= 3 && Arrays.equals(bytes, 0, 3, BYTE_ORDER_MARK, 0, 3) ? 3 : 0;
    int end = validUtf8(bytes);
    if (end < bytes.length) {
      malformed("the value is not UTF-8 at byte " + (end + 1));
    }
    try (JsonParser parser = Parsers.fresh(bytes, start, end)) {
      readDocument(parser);
    } catch (JacksonException e) {
      malformed(SyntaxFault.describe(e));
    } catch (Rejection tooDeep) {
      fault = tooDeep;
      id = skim(bytes).id;
    }
    return this;
  }

  private void readDocument(JsonParser parser) {
    JsonToken first = parser.nextToken();
    if (first == JsonToken.START_OBJECT) {
      fields = readObject(parser, 1);
      if (parser.nextToken() != null) {
        malformed("text follows the object");
      }
    } else {
      malformed("the value is not an object");
      if (first == JsonToken.START_ARRAY && !idOnly) {
        readArray(parser, 1); // too much nesting outranks this fault
      }
    }
  }

  private @Nullable Object readValue(JsonParser parser, JsonToken token, int depth) {
    if (token.isStructStart() && depth > Limits.NESTING) {
      throw new Rejection(
          ErrorCode.LIMIT_EXCEEDED, "the value nests over " + Limits.NESTING + " deep; flatten it");
    }
    if (idOnly && token.isStructStart()) {
      parser.skipChildren();
      return List.of();
    }
    return switch (token) {
      case START_OBJECT -> readObject(parser, depth);
      case START_ARRAY -> readArray(parser, depth);
      case VALUE_STRING -> parser.getString();
      case VALUE_NUMBER_INT ->
          parser.getStringLength() <= DIGITS_THAT_FIT_A_LONG
              ? parser.getLongValue()
              : new Numeral(parser.getString());
      case VALUE_NUMBER_FLOAT -> new Numeral(parser.getString());
      case VALUE_TRUE, VALUE_FALSE -> token == JsonToken.VALUE_TRUE;
      default -> null;
    };
  }

  private Map<String, @Nullable Object> readObject(JsonParser parser, int depth) {
    var object = new HashMap<String, @Nullable Object>(8);
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      Object value = readValue(parser, parser.nextToken(), depth + 1);
      boolean isId = depth == 1 && name.equals("id");
      if (idOnly && !isId) {
        continue;
      }
      int before = object.size();
      object.put(name, value);
      boolean duplicate = object.size() == before;
      if (duplicate) {
        malformed("the field " + Printable.quote(name) + " appears twice");
      }
      if (isId) {
        id = duplicate || value == null ? null : readId(parser, value);
      }
    }
    return object;
  }

  private List<@Nullable Object> readArray(JsonParser parser, int depth) {
    var array = new ArrayList<@Nullable Object>(2);
    for (JsonToken token = parser.nextToken();
        token != JsonToken.END_ARRAY;
        token = parser.nextToken()) {
      array.add(readValue(parser, token, depth + 1));
    }
    return array;
  }

  private @Nullable Id readId(JsonParser parser, Object value) {
    boolean isNumber =
        value instanceof Long || (value instanceof Numeral numeral && numeral.toLong().isPresent());
    if (!isNumber && !(value instanceof String)) {
      idFault =
          new Rejection(ErrorCode.INVALID_REQUEST, "id", "id must be a string or an integer", 0, 0);
      return null;
    }
    String text = value instanceof String string ? string : parser.getString();
    if (text.codePointCount(0, text.length()) > Limits.ID_CHARACTERS) {
      String message = "id has over " + Limits.ID_CHARACTERS + " characters; shorten it";
      idFault = new Rejection(ErrorCode.LIMIT_EXCEEDED, "id", message, 0, 0);
      return null;
    }
    return new Id(text, isNumber);
  }

  private void malformed(String cause) {
    if (fault == null) {
      fault = new Rejection(ErrorCode.MALFORMED_JSON, cause + "; send one JSON object in UTF-8");
    }
  }

  /** How many leading bytes are UTF-8. Jackson alone lets overlong forms and surrogates pass. */
  private static int validUtf8(byte[] bytes) {
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] < 0) {
        ByteBuffer rest = ByteBuffer.wrap(bytes, i, bytes.length - i);
        UTF_8.newDecoder().decode(rest, CharBuffer.allocate(rest.remaining()), true);
        return rest.position();
      }
    }
    return bytes.length;
  }
}
