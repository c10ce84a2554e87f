package dev.puzzleq.gateway.openapi;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a schema file as one schema with no references. The files are JSON Schema draft 7, as
 * AsyncAPI needs, and OpenAPI 3.1 needs 2020-12, so the keywords that differ are renamed.
 */
final class SchemaFiles {
  private final Function<String, ObjectNode> load;

  SchemaFiles(Function<String, ObjectNode> load) {
    this.load = load;
  }

  ObjectNode read(String file) {
    return read(file, "");
  }

  ObjectNode read(String file, String pointer) {
    var schema = (ObjectNode) load.apply(file).requiredAt(pointer).deepCopy();
    schema.remove(List.of("$schema", "definitions"));
    schema.findParents("dependencies").forEach(holder -> splitDependencies((ObjectNode) holder));
    for (JsonNode holder : schema.findParents("$ref")) {
      String[] parts = ((ObjectNode) holder).remove("$ref").asString().split("#", 2);
      ObjectNode target =
          read(parts[0].isEmpty() ? file : parts[0], parts.length > 1 ? parts[1] : "");
      target.remove("examples");
      ((ObjectNode) holder).setAll(target);
    }
    return schema;
  }

  private static void splitDependencies(ObjectNode schema) {
    for (Map.Entry<String, JsonNode> rule : schema.remove("dependencies").properties()) {
      schema
          .withObjectProperty(rule.getValue().isArray() ? "dependentRequired" : "dependentSchemas")
          .set(rule.getKey(), rule.getValue());
    }
  }
}
