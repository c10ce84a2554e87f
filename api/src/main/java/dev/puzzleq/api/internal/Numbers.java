package dev.puzzleq.api.internal;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.StdScalarDeserializer;
import tools.jackson.databind.module.SimpleModule;

/**
 * Reads numbers exactly. {@code 10.0}, {@code 1e1} and {@code "10"} are the integer 10, while
 * {@code 2.5} and a number out of range are refused. Jackson alone takes all of these or none.
 */
final class Numbers extends StdScalarDeserializer<Object> {
  /** For digits and exponents. Arithmetic on {@code 1e999999999} would hold a thread for hours. */
  private static final int MOST_DIGITS = 1000;

  private final Function<BigDecimal, Object> exact;
  private final boolean isLong;
  private final boolean isDouble;

  private Numbers(Class<?> type, Function<BigDecimal, Object> exact) {
    super(type);
    this.exact = exact;
    isLong = type == long.class || type == Long.class;
    isDouble = type == double.class || type == Double.class;
  }

  static SimpleModule module() {
    var module = new SimpleModule("numbers");
    add(module, long.class, BigDecimal::longValueExact);
    add(module, int.class, BigDecimal::intValueExact);
    add(module, short.class, BigDecimal::shortValueExact);
    add(module, byte.class, BigDecimal::byteValueExact);
    add(module, double.class, number -> finite(number.doubleValue()));
    add(module, float.class, number -> finite(number.floatValue()));
    add(module, BigInteger.class, BigDecimal::toBigIntegerExact);
    add(module, BigDecimal.class, number -> number);
    return module;
  }

  @SuppressWarnings("unchecked") // each function returns its own type
  private static void add(SimpleModule module, Class<?> type, Function<BigDecimal, Object> exact) {
    var numbers = new Numbers(type, exact);
    module.addDeserializer((Class<Object>) type, numbers);
    if (type.isPrimitive()) {
      Class<?> box = MethodType.methodType(type).wrap().returnType();
      module.addDeserializer((Class<Object>) box, new Numbers(box, exact));
    }
    if (type.isPrimitive() && type != byte.class) { // a byte array is base64
      module.addDeserializer((Class<Object>) type.arrayType(), new PrimitiveArray(numbers));
    }
  }

  private static Number finite(Number number) {
    if (Double.isInfinite(number.doubleValue())) {
      throw new ArithmeticException();
    }
    return number;
  }

  @Override
  public Object deserialize(JsonParser in, DeserializationContext context) {
    JsonToken token = in.currentToken();
    if (isLong
        && token == JsonToken.VALUE_NUMBER_INT
        && in.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      return in.getLongValue();
    } else if (isDouble && token.isNumeric() && Double.isFinite(in.getDoubleValue())) {
      return in.getDoubleValue();
    }
    try {
      if (token.isScalarValue() && in.getStringLength() <= MOST_DIGITS) {
        var number = new BigDecimal(in.getString());
        if (Math.abs((long) number.scale()) <= MOST_DIGITS) {
          return exact.apply(number);
        }
      }
    } catch (ArithmeticException | NumberFormatException e) {
      // It is refused below, like any other value that is no such number.
    }
    return context.reportInputMismatch(handledType(), "not a number of this type");
  }

  @Override
  public @Nullable Object getNullValue(DeserializationContext context) {
    return handledType().isPrimitive()
        ? context.reportInputMismatch(handledType(), "a missing number is never 0")
        : null;
  }

  /** Jackson reads the items of a primitive array by itself, and not with their deserializer. */
  private static final class PrimitiveArray extends ValueDeserializer<Object> {
    private final Numbers items;

    PrimitiveArray(Numbers items) {
      this.items = items;
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) {
      if (!in.isExpectedStartArrayToken()) {
        return context.reportInputMismatch(items.handledType().arrayType(), "not an array");
      }
      List<Object> read = new ArrayList<>();
      try {
        while (in.nextToken() != JsonToken.END_ARRAY) {
          read.add(items.deserialize(in, context));
        }
      } catch (JacksonException e) {
        throw e.prependPath(read, read.size());
      }
      Object array = Array.newInstance(items.handledType(), read.size());
      for (int i = 0; i < read.size(); i++) {
        Array.set(array, i, read.get(i));
      }
      return array;
    }

    @Override
    public Object getEmptyValue(DeserializationContext context) {
      return Array.newInstance(items.handledType(), 0);
    }
  }
}
