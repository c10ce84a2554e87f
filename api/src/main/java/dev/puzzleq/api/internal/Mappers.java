package dev.puzzleq.api.internal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.LogicalType;

/** Jackson, set up so that it never makes up a value, rounds one, or drops one from state. */
final class Mappers {
  /** A message may nest 32 deep, and a result or a key's state is one level down in it. */
  static final int NESTING = 31;

  /**
   * Jackson is quicker if it remembers field names, but it keeps thousands, however long. Callers
   * choose them, so it may do that only in documents up to this size.
   */
  static final int SMALL_BYTES = 512;

  static final Mappers REQUESTS =
      new Mappers(
          mapper ->
              mapper
                  .annotationIntrospector(new RequiredFields())
                  .changeDefaultNullHandling(
                      unused -> JsonSetter.Value.forContentNulls(Nulls.FAIL)));

  static final Mappers STATE =
      new Mappers(
          mapper ->
              mapper
                  .annotationIntrospector(new RequiredFields())
                  .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES));

  static final Mappers CALLERS = new Mappers(mapper -> mapper);

  final JsonMapper small;
  final JsonMapper large;

  private Mappers(UnaryOperator<JsonMapper.Builder> rules) {
    small = rules.apply(common(factory(true))).build();
    large = rules.apply(common(factory(false))).build();
  }

  private static JsonMapper.Builder common(JsonFactory factory) {
    return JsonMapper.builder(factory)
        .addModule(Numbers.module())
        .addModule(new SimpleModule("sets").addAbstractTypeMapping(Set.class, LinkedHashSet.class))
        .changeDefaultPropertyInclusion(
            unused ->
                JsonInclude.Value.construct(
                    JsonInclude.Include.NON_ABSENT, JsonInclude.Include.ALWAYS))
        .enable(
            MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY,
            MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS,
            MapperFeature.ACCEPT_CASE_INSENSITIVE_VALUES)
        .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
        .disable(EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
        .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
        .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
        .withCoercionConfig(
            LogicalType.Textual,
            text ->
                text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                    .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail));
  }

  private static JsonFactory factory(boolean remembersNames) {
    return JsonFactory.builder()
        .configure(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES, remembersNames)
        .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        .recyclerPool(JsonRecyclerPools.threadLocalPool())
        .streamReadConstraints(
            StreamReadConstraints.builder().maxNameLength(Integer.MAX_VALUE).build())
        .streamWriteConstraints(StreamWriteConstraints.builder().maxNestingDepth(NESTING).build())
        .build();
  }
}
