package dev.puzzleq.api.internal;

import dev.puzzleq.api.Rejection;
import java.lang.reflect.Type;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.TokenBuffer;

/** Reads and writes one record type, with a reader and a writer that are prepared once. */
public final class Codec {
  private static final ClassValue<Codec> FOR_STATE =
      new ClassValue<>() {
        @Override
        protected Codec computeValue(Class<?> type) {
          return new Codec(Mappers.STATE, type);
        }
      };

  private final JavaType type;
  private final Set<String> fields;
  private final boolean isFlat;
  private final ObjectReader reader;
  private final ObjectReader readerOfLarge;
  private final ObjectWriter writer;

  /** Throws {@link PuzzleFault} if the type cannot be bound. */
  Codec(Mappers mappers, Type declared) {
    JsonMapper mapper = mappers.small;
    type = mapper.constructType(declared);
    isFlat = Shapes.isFlat(type.getRawClass());
    try {
      Shapes.check(mapper, type);
      fields = Shapes.fields(mapper, type);
      reader = mapper.readerFor(type);
      readerOfLarge = mappers.large.readerFor(type);
      writer = mapper.writerFor(type);
      Object unused = reader.readValue("null"); // Jackson finds faults in a type on its first use
    } catch (JacksonException e) {
      throw new PuzzleFault(this + " cannot be bound to JSON: " + e.getOriginalMessage(), e);
    }
  }

  /** It refuses unknown fields, since writing the record back would lose them. */
  public static Codec forState(Class<?> type) {
    return FOR_STATE.get(type);
  }

  /** It takes any field but a primitive as optional, as a worker leaves out those that are null. */
  public static Codec forCaller(Type type) {
    return new Codec(Mappers.CALLERS, type);
  }

  JavaType type() {
    return type;
  }

  /** Whether its records cannot change, and are sure to be read back as they were written. */
  boolean isFlat() {
    return isFlat;
  }

  /** The names of the top-level fields in JSON. */
  Set<String> fields() {
    return fields;
  }

  /** Throws a {@link Rejection} that names the field, if the JSON does not fit. */
  public Object read(byte[] json) {
    Object record;
    try {
      record = (json.length <= Mappers.SMALL_BYTES ? reader : readerOfLarge).readValue(json);
    } catch (JacksonException e) {
      throw Misfits.explain(e, json);
    }
    if (record == null) {
      throw Rejection.invalid("the value is null; it must be an object");
    }
    return record;
  }

  /**
   * The same for JSON that has been parsed already, which saves a tenth of a small job's time. Null
   * if it does not fit, or if only its text could tell how; {@link #read(byte[])} then does.
   */
  @Nullable Object tryRead(Consumer<JsonGenerator> json) {
    var tokens = new Tokens();
    json.accept(tokens);
    try {
      return tokens.hasSpeltNumber ? null : reader.readValue(tokens);
    } catch (JacksonException misfit) {
      return null;
    }
  }

  /** Gives a number the type that Jackson's parser would. */
  private static final class Tokens extends TokenBuffer {
    boolean hasSpeltNumber;

    Tokens() {
      super(ObjectWriteContext.empty(), false);
    }

    @Override
    public JsonGenerator writeNumber(long number) {
      return number == (int) number ? writeNumber((int) number) : super.writeNumber(number);
    }

    @Override
    public JsonGenerator writeNumber(String spelt) {
      hasSpeltNumber = true;
      return writeNull();
    }
  }

  public byte[] write(Object record) {
    try {
      return writer.writeValueAsBytes(record);
    } catch (JacksonException e) {
      if (e instanceof StreamConstraintsException
          || e.getCause() instanceof StreamConstraintsException) {
        throw Rejection.limitExceeded(
            this + " nests over " + Mappers.NESTING + " deep as JSON, or holds itself; flatten it");
      }
      throw new PuzzleFault(this + " cannot be written as JSON: " + e.getOriginalMessage(), e);
    }
  }

  @Override
  public String toString() {
    return type.getRawClass().getName();
  }
}
