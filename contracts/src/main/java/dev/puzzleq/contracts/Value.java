package dev.puzzleq.contracts;

import static java.util.stream.Collectors.joining;

import dev.puzzleq.contracts.internal.Numeral;
import dev.puzzleq.contracts.internal.Printable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * A value in a JSON document, or the absence of one, with its path. Reading it as the wrong type
 * throws {@link InvalidField}.
 */
public final class Value {
  private static final int FIELDS_LISTED = 6;

  private final @Nullable Object content;
  private final @Nullable Value parent;
  private final @Nullable String name;
  private final int index;

  /** The root of a document that has these fields. */
  public Value(Map<String, @Nullable Object> fields) {
    this(fields, null, null, 0);
  }

  private Value(
      @Nullable Object content, @Nullable Value parent, @Nullable String name, int index) {
    this.content = content;
    this.parent = parent;
    this.name = name;
    this.index = index;
  }

  /** A field that is null counts as absent. */
  public boolean has(String field) {
    return fields().get(field) != null;
  }

  /**
   * Whether the field holds more than {@code null}, {@code 0}, {@code false} or {@code []}, which
   * typed languages send for the fields that a request does not use.
   */
  public boolean sets(String field) {
    Object value = fields().get(field);
    if (value == null) {
      return false;
    } else if (value instanceof Long number) {
      return number != 0;
    } else if (value instanceof Numeral numeral) {
      return numeral.toLong().orElse(1) != 0;
    } else if (value instanceof List<?> items) {
      return !items.isEmpty();
    }
    return !value.equals(false);
  }

  /** Whether this is a field that was sent as {@code null}, as opposed to left out. */
  public boolean isNull() {
    return content == null && parent != null && name != null && parent.fields().containsKey(name);
  }

  /** The names that pass the test, of the fields that are not null. */
  List<String> namesThat(Predicate<String> test) {
    var found = new ArrayList<String>(0);
    fields()
        .forEach(
            (key, value) -> {
              if (key instanceof String sent && value != null && test.test(sent)) {
                found.add(sent);
              }
            });
    return found;
  }

  public Value get(String field) {
    return new Value(fields().get(field), this, field, 0);
  }

  /**
   * Which of two request forms this is, by the field that it {@link #sets}; the first if neither.
   */
  public String oneOf(String first, String second) {
    if (!sets(second)) {
      return first;
    }
    if (sets(first)) {
      throw get(second).cannotGoWith(first);
    }
    return second;
  }

  /** A number beyond 64 bits becomes the nearest long, so that it still fails any range check. */
  public long asLong() {
    if (content instanceof Long number) {
      return number;
    }
    Object spelled = content instanceof String text ? new Numeral(text) : content;
    OptionalLong number =
        spelled instanceof Numeral numeral ? numeral.toLong() : OptionalLong.empty();
    return number.orElseThrow(() -> expected("an integer"));
  }

  /** A number beyond 32 bits becomes the nearest int, so that it still fails any range check. */
  public int asInt() {
    return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, asLong()));
  }

  public boolean asBoolean() {
    if (content instanceof Boolean truth) {
      return truth;
    }
    throw expected("true or false");
  }

  public String asString() {
    if (content instanceof String text) {
      return text;
    }
    throw expected("a string");
  }

  /** The string in lower case, or an empty one if this is no string. */
  public String asWord() {
    return content instanceof String text ? text.toLowerCase(Locale.ROOT) : "";
  }

  /** A field that is {@code null} is an empty list, but one that is left out is a fault. */
  public <T> List<T> asList(Function<Value, T> read) {
    if (isNull()) {
      return List.of();
    }
    if (!(content instanceof List<?> items)) {
      throw expected("an array");
    }
    var list = new ArrayList<T>(items.size());
    for (int i = 0; i < items.size(); i++) {
      list.add(read.apply(new Value(items.get(i), this, null, i)));
    }
    return list;
  }

  /** This object as compact JSON. */
  public byte[] asJson() {
    return JsonOut.bytes(this, JsonOut::add);
  }

  /** Writes this object's tokens. A number that is no short integer is written as it was spelt. */
  public void writeTo(JsonGenerator json) {
    write(fields(), json);
  }

  private static void write(@Nullable Object content, JsonGenerator json) {
    if (content instanceof Long number) {
      json.writeNumber(number);
    } else if (content instanceof String text) {
      json.writeString(text);
    } else if (content instanceof Numeral numeral) {
      json.writeNumber(numeral.text());
    } else if (content instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (content instanceof Map<?, ?> fields) {
      json.writeStartObject();
      fields.forEach((name, value) -> write(value, json.writeName(String.valueOf(name))));
      json.writeEndObject();
    } else if (content instanceof List<?> items) {
      json.writeStartArray();
      items.forEach(item -> write(item, json));
      json.writeEndArray();
    } else {
      json.writeNull();
    }
  }

  public InvalidField expected(String what) {
    return invalid("is " + describe() + "; it must be " + what + fieldsSentInstead());
  }

  public InvalidField cannotGoWith(String otherField) {
    return invalid("cannot go with " + otherField + "; send one or the other");
  }

  /** The fault completes a sentence that starts with this value's path. */
  public InvalidField invalid(String fault) {
    return new InvalidField(path(), fault);
  }

  /** The names of this object's fields, sorted. */
  public List<String> names() {
    return fields().keySet().stream().map(String::valueOf).sorted().toList();
  }

  /**
   * Lists what stands beside a missing field, which shows a misspelt name. Readers stop at their
   * first fault, so it is not known here which of those fields they would have read.
   */
  private String fieldsSentInstead() {
    String wanted = name;
    if (content != null || parent == null || wanted == null) {
      return "";
    }
    List<String> others =
        parent.names().stream()
            .filter(other -> !other.equals(wanted))
            .sorted(Comparator.comparingInt(other -> Math.abs(other.length() - wanted.length())))
            .toList();
    if (others.isEmpty()) {
      return "";
    }
    String listed =
        others.stream().limit(FIELDS_LISTED).map(Printable::quote).collect(joining(", "));
    return " (the fields sent are " + listed + (others.size() > FIELDS_LISTED ? ", ...)" : ")");
  }

  private Map<?, ?> fields() {
    // Testing for an interface is slow enough to cost a twentieth of wallgrid's throughput.
    if (content instanceof HashMap<?, ?> parsed) {
      return parsed;
    } else if (content instanceof Map<?, ?> fields) {
      return fields;
    }
    throw expected("an object");
  }

  private String path() {
    if (parent == null) {
      return "";
    }
    String above = parent.path();
    if (name == null) {
      return above + "[" + index + "]";
    }
    String shown = Printable.of(Printable.cut(name, 60)); // the sender chooses headers' names
    return above.isEmpty() ? shown : above + "." + shown;
  }

  private String describe() {
    if (content == null) {
      return "missing";
    } else if (content instanceof String text) {
      return Printable.quote(text);
    } else if (content instanceof Numeral numeral) {
      return Printable.cut(numeral.text(), 40);
    } else if (content instanceof List<?> items) {
      return "an array of " + items.size();
    }
    return content instanceof Map ? "an object" : content.toString();
  }
}
