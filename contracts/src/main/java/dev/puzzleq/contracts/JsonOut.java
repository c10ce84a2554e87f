package dev.puzzleq.contracts;

import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.ByteArrayBuilder;

/** Writes a message's fields as compact UTF-8, through Jackson's generator. */
public final class JsonOut {
  private static final JsonFactory FACTORY = JsonFactory.builder().rootValueSeparator("").build();

  /** Each thread writes one sequence of values, to save setting up a generator for every job. */
  private static final ThreadLocal<JsonOut> REUSED = ThreadLocal.withInitial(JsonOut::new);

  private final ByteArrayBuilder buffer = new ByteArrayBuilder();
  private final JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), buffer);

  private JsonOut() {}

  public static byte[] bytes(Message message) {
    return bytes(message, JsonOut::add);
  }

  /** The last argument passes the value to one of the {@code add} methods. */
  public static <T> byte[] bytes(T value, BiConsumer<JsonOut, T> add) {
    JsonOut out = REUSED.get();
    if (!out.json.streamWriteContext().inRoot()) { // another message failed, or is under way
      REUSED.remove();
      out = REUSED.get();
    }
    out.buffer.reset();
    add.accept(out, value);
    out.json.flush();
    return out.buffer.toByteArray();
  }

  public JsonOut put(String name, long value) {
    json.writeNumberProperty(name, value);
    return this;
  }

  public JsonOut put(String name, boolean value) {
    json.writeBooleanProperty(name, value);
    return this;
  }

  public JsonOut put(String name, String value) {
    json.writeStringProperty(name, value);
    return this;
  }

  public JsonOut put(String name, Message value) {
    json.writeName(name);
    add(value);
    return this;
  }

  /** Writes a value that is JSON already. */
  public JsonOut putRaw(String name, String value) {
    json.writeName(name).writeRawValue(value);
    return this;
  }

  /** Writes the fields of an object that is compact JSON already. No other field may follow. */
  public void putFieldsOf(byte[] object) {
    json.flush();
    if (object.length > 2 && json.streamWriteContext().getEntryCount() > 0) {
      buffer.write(',');
    }
    buffer.write(object, 1, object.length - 2);
  }

  /** Writes a numeric id as it was spelled, and nothing for an absent id. */
  public JsonOut putId(@Nullable Id id) {
    if (id != null && id.isNumber()) {
      json.writeName("id").writeNumber(id.text());
    } else if (id != null) {
      put("id", id.text());
    }
    return this;
  }

  /** Writes an array. The last argument passes each item to one of the {@code add} methods. */
  public <T> JsonOut putList(String name, List<T> items, BiConsumer<JsonOut, T> add) {
    json.writeArrayPropertyStart(name);
    for (T item : items) {
      add.accept(this, item);
    }
    json.writeEndArray();
    return this;
  }

  public void add(long item) {
    json.writeNumber(item);
  }

  public void add(String item) {
    json.writeString(item);
  }

  public void add(Message item) {
    json.writeStartObject();
    item.write(this);
    json.writeEndObject();
  }

  void add(Value item) {
    item.writeTo(json);
  }

  public void addPair(int first, int second) {
    json.writeStartArray().writeNumber(first).writeNumber(second).writeEndArray();
  }
}
