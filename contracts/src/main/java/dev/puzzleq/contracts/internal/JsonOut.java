package dev.puzzleq.contracts.internal;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** Writes a message's fields as compact UTF-8. */
public final class JsonOut {
  private static final JsonFactory FACTORY =
      JsonFactory.builder().recyclerPool(JsonRecyclerPools.threadLocalPool()).build();

  private final JsonGenerator generator;

  private JsonOut(JsonGenerator generator) {
    this.generator = generator;
  }

  public static byte[] bytes(Message message) {
    var bytes = new ByteArrayOutputStream(128);
    try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
      new JsonOut(generator).add(message);
    }
    return bytes.toByteArray();
  }

  public JsonOut put(String name, long value) {
    generator.writeNumberProperty(name, value);
    return this;
  }

  public JsonOut put(String name, boolean value) {
    generator.writeBooleanProperty(name, value);
    return this;
  }

  public JsonOut put(String name, String value) {
    generator.writeStringProperty(name, value);
    return this;
  }

  public JsonOut put(String name, Message value) {
    generator.writeName(name);
    add(value);
    return this;
  }

  JsonOut putId(@Nullable Id id) {
    if (id != null) {
      generator.writeName("id");
      if (id.isNumber()) {
        generator.writeNumber(id.text());
      } else {
        generator.writeString(id.text());
      }
    }
    return this;
  }

  /** Writes an array, each of whose items {@code add} hands to one of the add methods. */
  public <T> JsonOut putList(String name, List<T> items, BiConsumer<JsonOut, T> add) {
    generator.writeArrayPropertyStart(name);
    for (T item : items) {
      add.accept(this, item);
    }
    generator.writeEndArray();
    return this;
  }

  public void add(long item) {
    generator.writeNumber(item);
  }

  public void add(String item) {
    generator.writeString(item);
  }

  public void add(Message item) {
    generator.writeStartObject();
    item.write(this);
    generator.writeEndObject();
  }

  public void addPair(int first, int second) {
    generator.writeArray(new int[] {first, second}, 0, 2);
  }
}
