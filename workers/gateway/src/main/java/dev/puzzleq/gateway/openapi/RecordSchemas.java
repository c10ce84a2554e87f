package dev.puzzleq.gateway.openapi;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.generator.TypeContext;
import com.github.victools.jsonschema.generator.impl.PropertySortUtils;
import com.github.victools.jsonschema.generator.impl.TypeContextFactory;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes schemas of a record and of all that it holds. The mapper that binds them is asked what the
 * fields are called and which are required, so that the two agree.
 */
final class RecordSchemas {
  /** Jackson binds each of these as it binds the other. */
  private static final Map<Class<?>, Class<?>> BOUND_AS =
      Map.of(
          byte.class, int.class,
          Byte.class, int.class,
          byte[].class, String.class,
          char[].class, String.class,
          Locale.class, String.class,
          Currency.class, String.class,
          OptionalInt.class, int.class,
          OptionalLong.class, long.class,
          OptionalDouble.class, double.class);

  private final ObjectMapper mapper;
  private final boolean isRequest;
  private final Map<Class<?>, Binding> bindings = new HashMap<>();

  RecordSchemas(ObjectMapper mapper, boolean isRequest) {
    this.mapper = mapper;
    this.isRequest = isRequest;
  }

  /** Components by name: the root has this name, and each record in it a longer one. */
  ObjectNode of(JavaType rootType, String name) {
    TypeContext types = TypeContextFactory.createDefaultTypeContext();
    ResolvedType root = resolved(rootType, types);
    var config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
            .with(
                Option.DEFINITIONS_FOR_ALL_OBJECTS,
                Option.DEFINITIONS_FOR_MEMBER_SUPERTYPES,
                Option.INLINE_NULLABLE_SCHEMAS,
                Option.EXTRA_OPEN_API_FORMAT_VALUES);
    config
        .forFields()
        .withIgnoreCheck(field -> property(field).isEmpty())
        .withPropertyNameOverrideResolver(
            field -> property(field).map(BeanProperty::getName).orElse(null))
        .withRequiredCheck(this::isRequired)
        .withNullableCheck(field -> isRequest && !isRequired(field))
        .withCustomDefinitionProvider(
            (field, context) ->
                field.getAnnotation(ownCode()) == null
                    ? null
                    : new CustomPropertyDefinition(mapper.createObjectNode()));
    config
        .forTypesInGeneral()
        .withPropertySorter(PropertySortUtils.SORT_PROPERTIES_FIELDS_BEFORE_METHODS) // as declared
        .withCustomDefinitionProvider(
            (type, context) ->
                valueOf(type, context).map(it -> new CustomDefinition(it, true)).orElse(null))
        .withSubtypeResolver((type, context) -> recordsOf(type.getErasedType(), types))
        .withTypeAttributeOverride(
            (schema, scope, context) -> addTag(schema, scope.getType().getErasedType()))
        .withDefinitionNamingStrategy(
            (key, context) ->
                key.getType().equals(root) ? name : name + word(key.getType(), types));
    SchemaBuilder schemas = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    schemas.createSchemaReference(root);
    return schemas.collectDefinitions("components/schemas");
  }

  /** A component's name may have only ASCII, and Java's names may have none. */
  private static String word(ResolvedType type, TypeContext types) {
    String word = types.getSimpleTypeDescription(type).replaceAll("\\W", "");
    return word.isEmpty() ? "Record" : word;
  }

  private static ResolvedType resolved(JavaType type, TypeContext types) {
    return types.resolve(
        type.getRawClass(),
        type.getBindings().getTypeParameters().stream()
            .map(parameter -> resolved(parameter, types))
            .toArray(ResolvedType[]::new));
  }

  /** A result leaves out any field that is null, so only a primitive is sure to be there. */
  private boolean isRequired(FieldScope field) {
    return isRequest
        ? property(field).filter(BeanProperty::isRequired).isPresent()
        : field.getType().isPrimitive()
            && field.getAnnotation(JsonInclude.class) == null
            && !field.getDeclaringType().getErasedType().isAnnotationPresent(JsonInclude.class);
  }

  /** Marks what a user's own code binds, which may be any JSON. */
  private Class<? extends Annotation> ownCode() {
    return isRequest ? JsonDeserialize.class : JsonSerialize.class;
  }

  /** Empty for a record, and for a type that the generator knows. */
  private Optional<ObjectNode> valueOf(ResolvedType type, SchemaGenerationContext context) {
    Class<?> raw = type.getErasedType();
    TypeContext types = context.getTypeContext();
    ObjectNode schema = mapper.createObjectNode();
    Optional<Method> ownValue =
        Arrays.stream(raw.getMethods())
            .filter(it -> it.isAnnotationPresent(JsonValue.class))
            .findAny();
    if (raw.isAnnotationPresent(ownCode()) || JsonNode.class.isAssignableFrom(raw)) {
      schema.put("description", "Any JSON.");
    } else if (raw.isEnum()) {
      ArrayNode words = mapper.valueToTree(raw.getEnumConstants());
      schema.put("type", words.path(0).isNumber() ? "number" : "string").set("enum", words);
    } else if (BOUND_AS.containsKey(raw)) {
      schema = context.createDefinition(types.resolve(BOUND_AS.get(raw)));
    } else if (type.isInstanceOf(Map.class)) {
      ResolvedType values = types.getTypeParameterFor(type, Map.class, 1);
      schema.put("type", "object");
      if (values != null) {
        schema.set("additionalProperties", context.createDefinitionReference(values));
      }
    } else if (ownValue.isPresent()) {
      ResolvedType value = types.resolve(ownValue.get().getGenericReturnType());
      schema.putArray("allOf").add(context.createDefinitionReference(value));
    } else if (raw == Optional.class && !type.getTypeParameters().isEmpty()) {
      schema
          .putArray("allOf")
          .add(context.createDefinitionReference(type.getTypeParameters().get(0)));
    } else if (raw.getPackageName().equals("java.time") && !raw.isArray() && !hasFormat(raw)) {
      schema.put("description", "A " + raw.getName() + ".");
    } else {
      return Optional.empty();
    }
    return Optional.of(schema);
  }

  /** A {@code ZonedDateTime} has its zone's name too, which the format "date-time" lacks. */
  private static boolean hasFormat(Class<?> time) {
    return time == Instant.class || time == OffsetDateTime.class || time == LocalDate.class;
  }

  private static @Nullable List<ResolvedType> recordsOf(Class<?> type, TypeContext types) {
    return type.isSealed() && type.isInterface()
        ? Arrays.stream(type.getPermittedSubclasses()).map(types::resolve).toList()
        : null;
  }

  /** The field that tells a record from the others of its interface. */
  private void addTag(ObjectNode schema, Class<?> type) {
    if (type.isRecord() && schema.path("type").asString("").equals("object")) {
      binding(type)
          .tags
          .forEach(
              (field, word) -> {
                ObjectNode tag = schema.withObjectProperty("properties").putObject(field);
                tag.put("type", "string").putArray("enum").add(word);
                ArrayNode required = schema.withArrayProperty("required");
                required.removeIf(name -> name.asString().equals(field)).add(field);
              });
    }
  }

  private Optional<BeanProperty> property(FieldScope field) {
    Class<?> record = field.getDeclaringType().getErasedType();
    return Optional.ofNullable(binding(record).byComponent.get(field.getDeclaredName()));
  }

  private Binding binding(Class<?> record) {
    return bindings.computeIfAbsent(
        record,
        unused -> {
          var binding = new Binding();
          mapper.acceptJsonFormatVisitor(record, binding);
          return binding;
        });
  }

  /** What the mapper says of one record. */
  private static final class Binding extends JsonFormatVisitorWrapper.Base {
    final Map<String, BeanProperty> byComponent = new HashMap<>();
    final Map<String, String> tags = new HashMap<>();

    @Override
    public JsonObjectFormatVisitor expectObjectFormat(JavaType type) {
      TypeSerializer tag = getContext().findTypeSerializer(type);
      if (tag != null && tag.getPropertyName() != null) {
        tags.put(
            tag.getPropertyName(),
            tag.getTypeIdResolver().idFromValueAndType(getContext(), null, type.getRawClass()));
      }
      return new JsonObjectFormatVisitor.Base(getContext()) {
        @Override
        public void property(BeanProperty property) {
          byComponent.put(property.getMember().getName(), property);
        }

        @Override
        public void optionalProperty(BeanProperty property) {
          property(property);
        }
      };
    }
  }
}
