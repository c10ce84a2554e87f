package dev.puzzleq.api.internal;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.reflect.RecordComponent;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;

/**
 * Tells Jackson that a record's component must be there and not null, unless it is optional. For a
 * list, null is read as empty, since some languages send an empty list that way.
 */
final class RequiredFields extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;

  private static final Set<Class<?>> OPTIONALS =
      Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  @Override
  public @Nullable Boolean hasRequiredMarker(MapperConfig<?> config, AnnotatedMember member) {
    return isRequired(member) ? Boolean.TRUE : super.hasRequiredMarker(config, member);
  }

  @Override
  public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated annotated) {
    JsonSetter.Value declared = super.findSetterInfo(config, annotated);
    if (!(annotated instanceof AnnotatedMember member) || !isRequired(member)) {
      return declared;
    }
    Nulls nulls = member.getType().isContainerType() ? Nulls.AS_EMPTY : Nulls.FAIL;
    return JsonSetter.Value.forValueNulls(nulls).withOverrides(declared);
  }

  private static boolean isRequired(AnnotatedMember member) {
    if (!member.getDeclaringClass().isRecord()) {
      return false;
    }
    RecordComponent[] components = member.getDeclaringClass().getRecordComponents();
    for (int i = 0; i < components.length; i++) {
      if (member instanceof AnnotatedParameter parameter
          ? parameter.getIndex() == i
          : member.getName().equals(components[i].getName())) {
        return !OPTIONALS.contains(components[i].getType())
            && !components[i].getAccessor().isAnnotationPresent(JsonIgnore.class)
            && !components[i].getAnnotatedType().isAnnotationPresent(Nullable.class);
      }
    }
    return false;
  }
}
