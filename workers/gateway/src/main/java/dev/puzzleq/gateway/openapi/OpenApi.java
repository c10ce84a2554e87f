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
 * each route, and the schema files to which those refer.
 */
public final class OpenApi {
  private OpenApi() {}

  public static byte[] document(List<String> puzzles, boolean needsToken) {
    ObjectNode document = parse(resource("document.json"));
    ObjectNode paths = document.withObjectProperty("paths");
    for (String puzzle : puzzles) {
      String operation = resource("operation.json").replace("PUZZLE", puzzle);
      paths.putObject("/v1/" + puzzle).set("post", parse(operation));
      ObjectNode keyed = parse(operation).put("operationId", puzzle + "WithKey");
      keyed.withArrayProperty("parameters").addObject().put("$ref", "#/components/parameters/key");
      paths.putObject("/v1/" + puzzle + "/{key}").set("post", keyed);
    }
    if (needsToken) {
      document.putArray("security").addObject().putArray("token");
    }
    new SchemaFiles(
            file -> parse(resource("/dev/puzzleq/contracts/schemas/" + file)),
            document.withObject("/components/schemas"))
        .embedThoseReferredToBy(document);
    return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(document);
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
