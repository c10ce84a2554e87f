package dev.puzzleq.gateway.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds {@code /openapi.json} from {@code document.json}, a copy of {@code operation.json} for
 * each route, and {@link Models} of the schema files.
 */
public final class OpenApi {
  private static final String FAILURE = "failure.json";

  private OpenApi() {}

  public static byte[] document(List<ServedPuzzle> puzzles, boolean needsToken) {
    ObjectNode document = parse(resource("document.json"));
    ObjectNode paths = document.withObjectProperty("paths");
    var files = new SchemaFiles(OpenApi::schemaFile);
    var models = new Models(document.withObject("/components/schemas"));
    models.addResponse("Failure", files.read(FAILURE));
    for (ServedPuzzle served : puzzles) {
      String puzzle = served.name();
      String model = capitalized(puzzle);
      models.addRequest(model + "Request", files.read(puzzle + ".request.json"));
      models.addResponse(model + "Reply", files.read(puzzle + ".reply.json"));
      String operation =
          resource("operation.json").replace("PUZZLE", puzzle).replace("MODEL", model);
      paths.putObject("/v1/" + puzzle).set("post", parse(operation));
      ObjectNode keyed = parse(operation).put("operationId", puzzle + "WithKey");
      keyed.withArrayProperty("parameters").addObject().put("$ref", "#/components/parameters/key");
      paths.putObject("/v1/" + puzzle + "/{key}").set("post", keyed);
    }
    if (needsToken) {
      document.putArray("security").addObject().putArray("token");
    }
    return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(document);
  }

  static String capitalized(String word) {
    return Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }

  private static ObjectNode schemaFile(String name) {
    return parse(resource(name.equals(FAILURE) ? name : "/dev/puzzleq/contracts/schemas/" + name));
  }

  private static ObjectNode parse(String json) {
    JsonNode parsed = JsonMapper.shared().readTree(json);
    return (ObjectNode) parsed;
  }

  private static String resource(String name) {
    try (InputStream in = requireNonNull(OpenApi.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
