package dev.puzzleq.api.internal;

import static java.util.function.Predicate.not;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.util.Arrays;
import java.util.Currency;
import java.util.HashSet;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import tools.jackson.databind.type.TypeFactory;
import tools.jackson.databind.util.ClassUtil;

/**
 * The types that can be bound. Jackson would take more, but it leaves a missing field of an
 * ordinary class at 0, and skips a field that has no getter.
 */
final class Shapes {
  private static final Set<Class<?>> VALUES =
      Set.of(
          String.class,
          Object.class,
          UUID.class,
          URI.class,
          Locale.class,
          Currency.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class);

  private static final Set<Class<?>> EXACT = Set.of(long.class, int.class, boolean.class);

  private static final int MOST_FLAT_FIELDS = 8;

  private final TypeFactory types;
  private final JavaType root;
  private final Set<JavaType> seen = new HashSet<>();

  private Shapes(TypeFactory types, JavaType root) {
    this.types = types;
    this.root = root;
  }

  /** Throws {@link PuzzleFault} unless the type is an object in JSON, and all it holds is bound. */
  static void check(JsonMapper mapper, JavaType type) {
    Class<?> raw = type.getRawClass();
    var shapes = new Shapes(mapper.getTypeFactory(), type);
    if (!(raw.isRecord() || (raw.isSealed() && raw.isInterface())) || hasOwnValue(raw)) {
      throw shapes.fault("it is no record with fields; wrap it in one");
    }
    shapes.visit(type, "it");
  }

  private void visit(JavaType type, String place) {
    Class<?> raw = type.getRawClass();
    if (!seen.add(type) || isValue(raw) || raw.isAnnotationPresent(JsonDeserialize.class)) {
      return;
    } else if (type.isContainerType() || type.isReferenceType()) {
      if (type.isMapLikeType() && !isValue(type.getKeyType().getRawClass())) {
        throw fault(place + " has keys that are not text; use strings, numbers or enums");
      }
      visit(type.getContentType(), place);
    } else if (raw.isRecord()) {
      for (RecordComponent component : raw.getRecordComponents()) {
        Method accessor = component.getAccessor();
        if (!accessor.isAnnotationPresent(JsonDeserialize.class)
            && !accessor.isAnnotationPresent(JsonIgnore.class)) {
          visit(
              types.resolveMemberType(component.getGenericType(), type.getBindings()),
              raw.getSimpleName() + "." + component.getName());
        }
      }
    } else if (!raw.isSealed() || !raw.isInterface()) {
      throw fault(
          "%s holds a %s; use a record, a number, a string, an enum, or a list or map of these"
              .formatted(place, raw.getName()));
    } else if (!raw.isAnnotationPresent(JsonTypeInfo.class)) {
      throw fault(
          "nothing tells the records of %s apart; give it @JsonTypeInfo(use = Id.SIMPLE_NAME, property = \"type\")"
              .formatted(raw.getName()));
    } else {
      for (Class<?> permitted : raw.getPermittedSubclasses()) {
        visit(types.constructType(permitted), place);
      }
    }
  }

  private static boolean isValue(Class<?> type) {
    return ClassUtil.primitiveType(type) != null
        || type.isEnum()
        || VALUES.contains(type)
        || JsonNode.class.isAssignableFrom(type)
        || (!type.isInterface() && type.getPackageName().matches("java\\.(math|time)"))
        || hasOwnValue(type);
  }

  private static boolean hasOwnValue(Class<?> type) {
    return Arrays.stream(type.getMethods()).anyMatch(it -> it.isAnnotationPresent(JsonValue.class));
  }

  private PuzzleFault fault(String why) {
    return new PuzzleFault(root.getRawClass().getName() + " cannot be bound to JSON: " + why);
  }

  /**
   * Whether it is a small record of integers and booleans, of which no annotation tells Jackson
   * more.
   */
  static boolean isFlat(Class<?> type) {
    return type.isRecord()
        && type.getInterfaces().length == 0
        && type.getRecordComponents().length <= MOST_FLAT_FIELDS
        && Stream.of(type.getRecordComponents()).allMatch(it -> EXACT.contains(it.getType()))
        && Stream.<AnnotatedElement[]>of(
                new Class<?>[] {type}, type.getDeclaredMethods(), type.getDeclaredConstructors())
            .flatMap(Stream::of)
            .allMatch(it -> it.getAnnotations().length == 0);
  }

  /** The top-level names that a record has in JSON, or that any record of an interface has. */
  static Set<String> fields(JsonMapper mapper, JavaType type) {
    var names = new HashSet<String>();
    Class<?> raw = type.getRawClass();
    Stream.concat(Stream.of(raw), Stream.of(raw.getInterfaces()))
        .flatMap(it -> Stream.ofNullable(it.getAnnotation(JsonTypeInfo.class)))
        .map(JsonTypeInfo::property)
        .filter(not(String::isEmpty))
        .forEach(names::add);
    for (Class<?> permitted : raw.isSealed() ? raw.getPermittedSubclasses() : new Class<?>[0]) {
      names.addAll(fields(mapper, mapper.constructType(permitted)));
    }
    mapper.acceptJsonFormatVisitor(
        type,
        new JsonFormatVisitorWrapper.Base() {
          @Override
          public JsonObjectFormatVisitor expectObjectFormat(JavaType unused) {
            return new JsonObjectFormatVisitor.Base(getContext()) {
              @Override
              public void property(BeanProperty property) {
                names.add(property.getName());
              }

              @Override
              public void optionalProperty(BeanProperty property) {
                names.add(property.getName());
              }
            };
          }
        });
    return Set.copyOf(names);
  }
}
