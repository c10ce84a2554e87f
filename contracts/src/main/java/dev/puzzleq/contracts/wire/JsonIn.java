package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.internal.Numeral;
import dev.puzzleq.contracts.internal.Printable;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * Reads a record's value as one JSON object, strictly and in one pass. A fault is held back until
 * {@link #root} is asked for, so that an error reply can still carry the id.
 *
 * <p>Jackson reads the syntax. The rules on integers, repeated fields, depth and the id are here.
 */
public final class JsonIn {
  private static final int DIGITS_THAT_FIT_A_LONG = 18;

  private final boolean idOnly;
  private Map<String, @Nullable Object> fields = Map.of();
  private @Nullable Rejection fault;
  private @Nullable Rejection idFault;
  private @Nullable Id id;

  private JsonIn(boolean idOnly) {
    this.idOnly = idOnly;
  }

  /** For a value whose puzzle is not known. */
  public static JsonIn read(byte @Nullable [] bytes) {
    return read(bytes, Set.of());
  }

  /** Reads a value or, if it is a {@link Wrapping}, the request inside it. */
  public static JsonIn read(byte @Nullable [] bytes, Set<String> requestFields) {
    JsonIn plain = readAsWritten(bytes);
    return plain.fault == null && !Wrapping.isPossibleWith(plain.fields)
        ? plain
        : plain.orUnwrapped(bytes, requestFields);
  }

  /** Takes no wrapping off. */
  public static JsonIn readAsWritten(byte @Nullable [] bytes) {
    if (bytes != null && bytes.length > 0 && readableBytes(bytes) == bytes.length) {
      var clean = new JsonIn(false);
      if (RunningParser.reads(bytes, clean::readsWithoutFault)) {
        return clean;
      }
    }
    return new JsonIn(false).parse(bytes);
  }

  /** Looks for the id and builds nothing else, which suits a value that is over the size limit. */
  public static JsonIn skim(byte @Nullable [] bytes, Set<String> requestFields) {
    return new JsonIn(true).parse(bytes).orUnwrapped(bytes, requestFields);
  }

  /** What is inside the value's wrapping, or the value itself if it has none. */
  public static byte[] unwrap(byte[] value, Set<String> requestFields) {
    Wrapping wrapping = Wrapping.around(value, requestFields);
    byte[] content = wrapping == null ? null : wrapping.content();
    return content == null ? value : content;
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

  /** See {@link Fingerprint}. A value that is not JSON has that of no request. */
  public long fingerprint() {
    return fault == null ? Fingerprint.of(fields, "id") : 0;
  }

  private JsonIn orUnwrapped(byte @Nullable [] bytes, Set<String> requestFields) {
    Wrapping outer = bytes == null ? null : Wrapping.around(bytes, requestFields);
    if (outer == null) {
      return this;
    }
    byte[] content = outer.content();
    if (content == null) {
      String form = "data_base64".equals(outer.field()) ? "in base64" : "as an object";
      return refuse(
          outer, outer.field() + " of " + outer.name() + " must hold the request, " + form);
    }
    Wrapping inner = Wrapping.around(content, requestFields);
    if (inner != null) {
      return refuse(
          outer,
          "the request is wrapped twice, in %s and then in %s; only one wrapping is taken off"
              .formatted(inner.name(), outer.name()));
    }
    return new JsonIn(idOnly).parse(content);
  }

  /** A wrapping that is a JSON object is well-formed, so what it holds is an invalid field. */
  private JsonIn refuse(Wrapping wrapping, String message) {
    ErrorCode code =
        wrapping.field() == null ? ErrorCode.MALFORMED_JSON : ErrorCode.INVALID_REQUEST;
    fault = new Rejection(code, wrapping.field(), message, 0, 0);
    return this;
  }

  private JsonIn parse(byte @Nullable [] bytes) {
    if (bytes == null || bytes.length == 0) {
      malformed(bytes == null ? "the record's value is null" : "the request is empty");
      return this;
    }
    int end = readableBytes(bytes);
    if (end < bytes.length) {
      malformed(SyntaxFault.describeUnreadable(bytes, end));
    }
    try (JsonParser parser = Parsers.of(bytes, end)) {
      readDocument(parser);
    } catch (JacksonException e) {
      malformed(SyntaxFault.describe(e));
    } catch (Rejection tooDeep) {
      fault = tooDeep;
      id = new JsonIn(true).parse(bytes).id;
    }
    return this;
  }

  private boolean readsWithoutFault(JsonParser parser) {
    try {
      parser.nextToken();
      fields = readObject(parser, 1);
      return fault == null;
    } catch (Rejection tooDeep) {
      return false;
    }
  }

  private void readDocument(JsonParser parser) {
    JsonToken first = parser.nextToken();
    if (first == JsonToken.START_OBJECT) {
      fields = readObject(parser, 1);
      if (parser.nextToken() != null) {
        malformed("text follows the object");
      }
    } else {
      malformed("the request is not an object");
      if (first == JsonToken.START_ARRAY && !idOnly) {
        readArray(parser, 1); // too much nesting outranks this fault
      }
    }
  }

  private @Nullable Object readValue(JsonParser parser, JsonToken token, int depth) {
    if (token.isStructStart() && depth > Limits.NESTING) {
      throw new Rejection(
          ErrorCode.LIMIT_EXCEEDED,
          "the request nests over " + Limits.NESTING + " deep; flatten it");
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
    // A map in a user's record may depend on its order. The top level is never such a map.
    Map<String, @Nullable Object> object = depth == 1 ? new HashMap<>(8) : new LinkedHashMap<>(8);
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

  /**
   * How many leading bytes are UTF-8, up to any zero byte. Jackson alone would let overlong forms
   * and surrogates pass, and would take zero bytes as a sign to read UTF-16.
   */
  static int readableBytes(byte[] bytes) {
    int end = 0;
    int highBits = 0;
    while (end < bytes.length && bytes[end] != 0) {
      highBits |= bytes[end++];
    }
    if (highBits >= 0) {
      return end;
    }
    ByteBuffer text = ByteBuffer.wrap(bytes, 0, end);
    UTF_8.newDecoder().decode(text, CharBuffer.allocate(end), true);
    return text.position();
  }
}
