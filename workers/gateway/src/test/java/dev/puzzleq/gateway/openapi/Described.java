package dev.puzzleq.gateway.openapi;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Validates JSON against the schemas in the OpenAPI document. */
public final class Described {
  public static final List<ServedPuzzle> PUZZLES =
      Stream.of("wallgrid", "saper", "diagonals", "dice", "ninja")
          .map(name -> new ServedPuzzle(name, name.equals("wallgrid"), Set.of("route"), null))
          .toList();

  static final JsonNode DOCUMENT = JsonMapper.shared().readTree(OpenApi.document(PUZZLES, false));
  static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private Described() {}

  public static List<String> faultsInResponse(String puzzle, int status, JsonNode body) {
    JsonNode responses = operation(puzzle).get("responses");
    String described = responses.has("" + status) ? "" + status : "default";
    return faults(responses.get(described), body);
  }

  static List<String> faultsInRequest(String puzzle, JsonNode body) {
    return faults(operation(puzzle).get("requestBody"), body);
  }

  private static JsonNode operation(String puzzle) {
    return DOCUMENT.get("paths").get("/v1/" + puzzle).get("post");
  }

  private static List<String> faults(JsonNode message, JsonNode body) {
    return faults(DOCUMENT, message, body);
  }

  static List<String> faults(JsonNode document, JsonNode message, JsonNode body) {
    var schema = (ObjectNode) message.at("/content/application~1json/schema").deepCopy();
    schema.set("components", document.get("components"));
    return SCHEMAS.getSchema(schema).validate(body).stream().map(Object::toString).toList();
  }
}
