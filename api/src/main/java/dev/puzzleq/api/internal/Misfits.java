package dev.puzzleq.api.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.puzzleq.api.Rejection;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.exc.ValueInstantiationException;
import tools.jackson.databind.util.ClassUtil;

/** Says why JSON does not fit a record, in the words that the built-in puzzles use. */
final class Misfits {
  private static final int SHOWN_CHARACTERS = 60;
  private static final int FIELDS_LISTED = 6;

  private static final Map<Class<?>, String> EXPECTED =
      Map.ofEntries(
          Map.entry(Long.class, "an integer that fits 64 bits"),
          Map.entry(Integer.class, "an integer that fits 32 bits"),
          Map.entry(Short.class, "an integer that fits 16 bits"),
          Map.entry(Byte.class, "an integer from -128 to 127"),
          Map.entry(BigInteger.class, "an integer of up to 1000 digits"),
          Map.entry(Double.class, "a finite number"),
          Map.entry(Float.class, "a finite number"),
          Map.entry(BigDecimal.class, "a number of up to 1000 digits"),
          Map.entry(Boolean.class, "true or false"),
          Map.entry(Character.class, "one character"),
          Map.entry(String.class, "a string"),
          Map.entry(byte[].class, "a string in base64"));

  private String path = "";
  private JsonNode value;
  private JsonNode parent;

  private Misfits(JsonNode root) {
    value = root;
    parent = root;
  }

  /** A rejection if the JSON is to blame, and otherwise a {@link PuzzleFault}. */
  static RuntimeException explain(JacksonException failure, byte[] json) {
    Misfits place;
    try {
      place = new Misfits(Mappers.CALLERS.large.readTree(json));
    } catch (JacksonException | NumberFormatException unreadable) {
      return Rejection.invalid("the JSON cannot be read: " + failure.getOriginalMessage());
    }
    for (JacksonException.Reference step : failure.getPath()) {
      place.enter(step.getPropertyName(), step.getIndex());
    }
    return place.explain(failure);
  }

  private void enter(@Nullable String name, int index) {
    parent = value;
    value = name == null ? value.path(index) : value.path(name);
    path += name == null ? "[" + index + "]" : (path.isEmpty() ? "" : ".") + cut(name);
  }

  private RuntimeException explain(JacksonException failure) {
    if (failure instanceof ValueInstantiationException) {
      return fromConstructor(failure);
    } else if (failure instanceof InvalidDefinitionException) {
      return new PuzzleFault("a record cannot be bound: " + failure.getOriginalMessage(), failure);
    } else if (failure instanceof UnrecognizedPropertyException) {
      return invalid("is not a field of the record");
    } else if (failure instanceof InvalidTypeIdException unknown && value.isObject()) {
      Class<?> base = unknown.getBaseType().getRawClass();
      JsonTypeInfo tag = base.getAnnotation(JsonTypeInfo.class);
      if (tag != null && !tag.property().isEmpty() && base.isSealed()) {
        enter(tag.property(), 0);
        return mustBe(oneOf(Arrays.stream(base.getPermittedSubclasses()).map(Misfits::tagOf)));
      }
    } else if (failure instanceof MismatchedInputException wrong && wrong.getTargetType() != null) {
      return mustBe(expected(wrong.getTargetType()));
    }
    return value.isNull()
        ? invalid("is null; it must have a value")
        : invalid("cannot be read: " + failure.getOriginalMessage());
  }

  private RuntimeException fromConstructor(JacksonException failure) {
    Throwable thrown = failure.getCause();
    if (thrown instanceof Rejection rejection) {
      String field = rejection.field().orElse("");
      if (path.isEmpty() || field.isEmpty()) {
        return rejection;
      }
      String fault = String.valueOf(rejection.getMessage()).substring(field.length() + 1);
      return Rejection.invalid(path + "." + field, fault);
    } else if (thrown instanceof IllegalArgumentException) {
      return invalid("is refused: " + thrown.getMessage());
    }
    return new PuzzleFault(failure.getOriginalMessage(), thrown);
  }

  private Rejection invalid(String fault) {
    return path.isEmpty()
        ? Rejection.invalid("the value " + fault)
        : Rejection.invalid(path, fault);
  }

  private Rejection mustBe(String expected) {
    if (!value.isMissingNode()) {
      String sent =
          value.isArray() ? "an array" : value.isObject() ? "an object" : value.toString();
      return invalid("is " + cut(sent) + "; it must be " + expected);
    }
    String others =
        parent.propertyNames().stream()
            .limit(FIELDS_LISTED)
            .map(name -> "'" + cut(name) + "'")
            .collect(joining(", ", "", parent.size() > FIELDS_LISTED ? ", ..." : ""));
    String sent = others.isEmpty() ? "" : " (the fields there are " + others + ")";
    return invalid("is missing; it must be " + expected + sent);
  }

  private static String expected(Class<?> type) {
    String known = EXPECTED.get(type.isPrimitive() ? ClassUtil.wrapperType(type) : type);
    if (known != null) {
      return known;
    } else if (type.isEnum()) {
      return oneOf(
          Arrays.stream(type.getEnumConstants()).map(Mappers.CALLERS.small::writeValueAsString));
    } else if (type.isArray() || Collection.class.isAssignableFrom(type)) {
      return "an array";
    }
    return type.isRecord() || type.isSealed() || Map.class.isAssignableFrom(type)
        ? "an object"
        : "a valid " + type.getSimpleName();
  }

  private static String tagOf(Class<?> record) {
    JsonTypeName name = record.getAnnotation(JsonTypeName.class);
    return '"' + (name == null ? record.getSimpleName() : name.value()) + '"';
  }

  private static String oneOf(Stream<String> choices) {
    return choices.collect(joining(", ", "one of ", ""));
  }

  private static String cut(String text) {
    return text.length() <= SHOWN_CHARACTERS ? text : text.substring(0, SHOWN_CHARACTERS) + "...";
  }
}
