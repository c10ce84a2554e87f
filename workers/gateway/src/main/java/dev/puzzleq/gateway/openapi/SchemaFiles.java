package dev.puzzleq.gateway.openapi;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Copies schema files into an OpenAPI document's components. The files are JSON Schema draft 7, as
 * AsyncAPI needs, and OpenAPI 3.1 needs 2020-12, so the keywords that differ are renamed. Each
 * definition becomes a component of its own, since code generators look no deeper.
 */
final class SchemaFiles {
  /** A file, then perhaps a definition in it, then perhaps a pointer into that. */
  private static final Pattern REFERENCE =
      Pattern.compile("([^#]*)#?(?:/definitions/([^/]+))?(.*)");

  private final Function<String, ObjectNode> load;
  private final ObjectNode components;
  private final Set<String> embedded = new HashSet<>();

  SchemaFiles(Function<String, ObjectNode> load, ObjectNode components) {
    this.load = load;
    this.components = components;
  }

  void embedThoseReferredToBy(ObjectNode document) {
    repoint(document, "");
  }

  /** The file is the one that {@code root} came from, or empty for the document itself. */
  private void repoint(ObjectNode root, String file) {
    for (JsonNode holder : root.findParents("$ref")) {
      Matcher parts = REFERENCE.matcher(holder.get("$ref").asString());
      String target = parts.matches() && !parts.group(1).isEmpty() ? parts.group(1) : file;
      if (!target.isEmpty()) {
        embed(target);
        String definition = parts.group(2) == null ? "" : parts.group(2);
        ((ObjectNode) holder)
            .put("$ref", "#/components/schemas/" + name(target, definition) + parts.group(3));
      }
    }
  }

  private void embed(String file) {
    if (!embedded.add(file)) {
      return;
    }
    ObjectNode schema = load.apply(file);
    schema.remove("$schema");
    repoint(schema, file);
    schema.findParents("dependencies").forEach(holder -> splitDependencies((ObjectNode) holder));
    components.set(name(file, ""), schema);
    for (Map.Entry<String, JsonNode> definition : schema.path("definitions").properties()) {
      components.set(name(file, definition.getKey()), definition.getValue());
    }
    schema.remove("definitions");
  }

  private static void splitDependencies(ObjectNode schema) {
    for (Map.Entry<String, JsonNode> rule : schema.remove("dependencies").properties()) {
      schema
          .withObjectProperty(rule.getValue().isArray() ? "dependentRequired" : "dependentSchemas")
          .set(rule.getKey(), rule.getValue());
    }
  }

  /** For example, {@code coordinate} in {@code ninja.request.json} is NinjaRequestCoordinate. */
  private static String name(String file, String definition) {
    return Stream.of((file.replace(".json", ".") + definition).split("[^A-Za-z0-9]+"))
        .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
        .collect(joining());
  }
}
