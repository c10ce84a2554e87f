package dev.puzzleq.gateway.openapi;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes an OpenAPI document's components from schemas. Code generators drop fields or throw where a
 * schema has alternatives, so each object becomes a plain one, with the fields of all its forms and
 * none required. The exact schema stays under {@code then}, which validators read and they do not.
 */
final class Models {
  static final String PLACE = "#/components/schemas/";

  private final ObjectNode components;

  Models(ObjectNode components) {
    this.components = components;
  }

  void addRequest(String name, ObjectNode schema) {
    add(name, schema, true);
  }

  void addResponse(String name, ObjectNode schema) {
    add(name, schema, false);
  }

  /** A record is a plain object already. Only an interface of several records has alternatives. */
  void addRecords(ObjectNode schemas, boolean isRequest) {
    components.setAll(schemas);
    for (String name : schemas.propertyNames()) {
      if (!schemas.get(name).has("type")) {
        add(name, withAlternatives(schemas.get(name), schemas), isRequest);
      }
    }
  }

  /** A copy that holds the alternatives themselves, in place of references to them. */
  private static ObjectNode withAlternatives(JsonNode schema, ObjectNode schemas) {
    var copy = (ObjectNode) schema.deepCopy();
    if (copy.has("$ref")) {
      String name = copy.remove("$ref").asString().substring(PLACE.length());
      copy.putArray("allOf").add(withAlternatives(schemas.get(name), schemas));
    } else if (copy.has("anyOf")) {
      ArrayNode alternatives = copy.putArray("anyOf");
      schema.get("anyOf").forEach(each -> alternatives.add(withAlternatives(each, schemas)));
    }
    return copy;
  }

  private void add(String name, ObjectNode schema, boolean isRequest) {
    describe(name, List.of(schema), isRequest);
    ObjectNode model = components.withObjectProperty(name);
    if (schema.has("examples")) {
      model.set("examples", schema.remove("examples"));
    }
    model.put("if", true).set("then", schema);
  }

  /** One plain schema that takes what any of these does. An object is given by reference. */
  private ObjectNode describe(String name, List<JsonNode> schemas, boolean isRequest) {
    List<JsonNode> forms =
        schemas.stream().flatMap(Models::forms).filter(form -> !isUnset(form)).toList();
    Set<String> types = new LinkedHashSet<>();
    forms.forEach(form -> types.addAll(typesOf(form)));
    ObjectNode plain = components.objectNode();
    forms.stream()
        .filter(form -> form.has("description"))
        .findFirst()
        .ifPresent(form -> plain.set("description", form.get("description")));
    List<JsonNode> references =
        forms.stream().flatMap(form -> Stream.ofNullable(form.get("$ref"))).distinct().toList();
    if (references.size() == 1 && Set.of("object").containsAll(types)) {
      return plain.set("$ref", references.get(0));
    }
    if (types.size() != 1 || !references.isEmpty()) {
      return plain; // generators do better with any value than with a choice of types
    }
    String type = types.iterator().next();
    plain.put("type", type);
    switch (type) {
      case "integer" ->
          plain.put("format", forms.stream().anyMatch(Models::fitsAnInt) ? "int32" : "int64");
      case "string" -> {
        // A later worker may answer with a new word, so only requests list theirs.
        if (isRequest && forms.stream().allMatch(form -> values(form).findAny().isPresent())) {
          forms.stream().flatMap(Models::values).distinct().forEach(plain.putArray("enum")::add);
        }
      }
      case "array" -> {
        List<JsonNode> items = forms.stream().map(form -> form.path("items")).toList();
        plain.set("items", describe(name + "Item", items, isRequest));
      }
      case "object" -> {
        if (forms.stream().anyMatch(form -> form.has("additionalProperties"))) {
          List<JsonNode> values =
              forms.stream().map(form -> form.path("additionalProperties")).toList();
          return plain.set("additionalProperties", describe(name + "Value", values, isRequest));
        }
        components.set(name, plain);
        ObjectNode fields = plain.putObject("properties");
        fieldsOf(forms)
            .forEach(
                (field, each) ->
                    fields.set(field, field(name + OpenApi.capitalized(field), each, isRequest)));
        return components.objectNode().put("$ref", PLACE + name);
      }
      default -> {}
    }
    return plain;
  }

  /**
   * Any field of a request may be null. So may a list in a response, or generated Java would make
   * an empty one of a list that is absent.
   */
  private ObjectNode field(String name, List<JsonNode> schemas, boolean isRequest) {
    ObjectNode field = describe(name, schemas, isRequest);
    if (field.has("$ref")
        && schemas.stream().flatMap(Models::forms).anyMatch(form -> form.has("$ref"))) {
      ObjectNode orNull = components.objectNode();
      orNull.putArray("anyOf").add(field).addObject().put("type", "null");
      return isRequest ? orNull : field;
    }
    ObjectNode typed = field.has("$ref") ? components.withObjectProperty(name) : field;
    String type = typed.path("type").asString("");
    if (type.equals("array") || (isRequest && !type.isEmpty())) {
      typed.putArray("type").add(type).add("null");
    }
    if (typed.has("enum")) {
      typed.withArrayProperty("enum").addNull();
    }
    return field;
  }

  private static Map<String, List<JsonNode>> fieldsOf(List<JsonNode> forms) {
    var fields = new LinkedHashMap<String, List<JsonNode>>();
    for (JsonNode form : forms) {
      form.path("properties")
          .properties()
          .forEach(
              field ->
                  fields
                      .computeIfAbsent(field.getKey(), unused -> new ArrayList<>())
                      .add(field.getValue()));
    }
    return fields;
  }

  /** The schema, and all that it is composed of. */
  private static Stream<JsonNode> forms(JsonNode schema) {
    return Stream.concat(
        Stream.of(schema),
        Stream.of("allOf", "oneOf", "anyOf")
            .flatMap(keyword -> schema.path(keyword).valueStream())
            .flatMap(Models::forms));
  }

  /** Apart from null. */
  private static List<String> typesOf(JsonNode form) {
    JsonNode type = form.path("type");
    Stream<String> types =
        type.isMissingNode()
            ? values(form)
                .map(
                    value ->
                        value.isString() ? "string" : value.isBoolean() ? "boolean" : "integer")
            : (type.isArray() ? type.valueStream() : Stream.of(type)).map(JsonNode::asString);
    return types.filter(name -> !name.equals("null")).toList();
  }

  private static Stream<JsonNode> values(JsonNode form) {
    return form.has("const") ? Stream.of(form.get("const")) : form.path("enum").valueStream();
  }

  /** Whether this is the rule for a field that the form does not use. */
  private static boolean isUnset(JsonNode form) {
    return values(form).anyMatch(JsonNode::isNull);
  }

  private static boolean fitsAnInt(JsonNode form) {
    return form.path("maximum").isInt()
        || form.has("enum")
        || form.path("format").asString("").equals("int32");
  }
}
