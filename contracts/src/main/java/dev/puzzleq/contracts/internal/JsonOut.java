package dev.puzzleq.contracts.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes a message's fields as compact UTF-8. Setting up a Jackson generator costs more than most
 * jobs do, so one is made only for a string that needs escaping or encoding.
 */
public final class JsonOut {
  private static final JsonFactory FACTORY = new JsonFactory();
  private static final int LONGEST_NUMBER = 20;

  private byte[] bytes = new byte[128];
  private int size;

  private JsonOut() {}

  public static byte[] bytes(Message message) {
    var out = new JsonOut();
    out.add(message);
    return Arrays.copyOf(out.bytes, out.size);
  }

  public JsonOut put(String name, long value) {
    name(name).add(value);
    return this;
  }

  public JsonOut put(String name, boolean value) {
    name(name).ascii(String.valueOf(value));
    return this;
  }

  public JsonOut put(String name, String value) {
    name(name).add(value);
    return this;
  }

  public JsonOut put(String name, Message value) {
    name(name).add(value);
    return this;
  }

  public JsonOut putId(@Nullable Id id) {
    if (id != null && id.isNumber()) {
      name("id").ascii(id.text());
    } else if (id != null) {
      put("id", id.text());
    }
    return this;
  }

  /** Writes an array, each of whose items {@code add} hands to one of the add methods. */
  public <T> JsonOut putList(String name, List<T> items, BiConsumer<JsonOut, T> add) {
    name(name).mark('[');
    for (T item : items) {
      separate();
      add.accept(this, item);
    }
    mark(']');
    return this;
  }

  public void add(long item) {
    makeRoom(LONGEST_NUMBER);
    size = NumberOutput.outputLong(item, bytes, size);
  }

  public void add(String item) {
    if (quotePlain(item)) {
      return;
    }
    var encoded = new ByteArrayOutputStream();
    try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), encoded)) {
      generator.writeString(item);
    }
    ascii(encoded.toString(ISO_8859_1));
  }

  public void add(Message item) {
    mark('{');
    item.write(this);
    mark('}');
  }

  public void addPair(int first, int second) {
    ascii("[" + first + "," + second + "]");
  }

  /** Names are our own, and need no escaping. */
  private JsonOut name(String name) {
    separate();
    quotePlain(name);
    mark(':');
    return this;
  }

  private void separate() {
    if (bytes[size - 1] != '{' && bytes[size - 1] != '[') {
      mark(',');
    }
  }

  /** Writes nothing, and returns false, if the text needs escaping or encoding. */
  private boolean quotePlain(String text) {
    makeRoom(text.length() + 2);
    int end = size;
    bytes[end++] = '"';
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        return false;
      }
      bytes[end++] = (byte) c;
    }
    bytes[end++] = '"';
    size = end;
    return true;
  }

  private void mark(char c) {
    makeRoom(1);
    bytes[size++] = (byte) c;
  }

  @SuppressWarnings("deprecation") // it copies each character's low byte, which is what is wanted
  private void ascii(String text) {
    makeRoom(text.length());
    text.getBytes(0, text.length(), bytes, size);
    size += text.length();
  }

  private void makeRoom(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
    }
  }
}
