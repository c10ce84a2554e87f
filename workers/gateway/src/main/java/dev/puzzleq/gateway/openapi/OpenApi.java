package dev.puzzleq.gateway.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds {@code /openapi.json} from {@code document.json}, a copy of {@code operation.json} for
 * each route, and {@link Models} of each puzzle's schema files or records.
 */
public final class OpenApi {
  private static final String FAILURE = "failure.json";

  /** The fields that puzzleq adds to a puzzle's own records. */
  private static final String AROUND_RECORDS = "own-puzzle.json";

  private final ObjectNode document = parse(resource("document.json"));
  private final ObjectNode components = document.withObject("/components/schemas");
  private final SchemaFiles files = new SchemaFiles(OpenApi::schemaFile);

  /** Models and operations, in lower case, because a generator may name a file after each. */
  private final Set<String> taken = new HashSet<>();

  private OpenApi() {}

  public static byte[] document(List<ServedPuzzle> puzzles, boolean needsToken) {
    var api = new OpenApi();
    new Models(api.components).addResponse("Failure", api.files.read(FAILURE));
    api.taken.addAll(api.document.findValuesAsString("operationId"));
    puzzles.forEach(api::add);
    if (needsToken) {
      api.document.putArray("security").addObject().putArray("token");
    }
    return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(api.document);
  }

  /** "high-score" becomes "HighScore", with a number after it if that would use a name twice. */
  private void add(ServedPuzzle puzzle) {
    String word = Stream.of(puzzle.name().split("-+")).map(OpenApi::capitalized).collect(joining());
    for (int number = 1; ; number++) {
      String model = number == 1 ? word : word + number;
      ObjectNode models = models(puzzle, model);
      List<String> names =
          Stream.concat(
                  models.propertyNames().stream(),
                  Stream.of(model, model + "WithKey", model + "Events"))
              .map(name -> name.toLowerCase(Locale.ROOT))
              .toList();
      if (Collections.disjoint(taken, names)) {
        taken.addAll(names);
        components.setAll(models);
        addRoutes(puzzle, model);
        return;
      }
    }
  }

  private ObjectNode models(ServedPuzzle puzzle, String model) {
    ObjectNode added = document.objectNode();
    var models = new Models(added);
    ServedPuzzle.Records records = puzzle.records();
    if (records == null) {
      models.addRequest(model + "Request", files.read(puzzle.name() + ".request.json"));
      models.addResponse(model + "Reply", files.read(puzzle.name() + ".reply.json"));
      return added;
    }
    ObjectNode requests =
        new RecordSchemas(records.mapper(), true).of(records.request(), model + "Request");
    ObjectNode requestFields =
        requests.withObjectProperty(model + "Request").withObjectProperty("properties");
    requestFields.setAll(aroundRecords("request"));
    ObjectNode reply = aroundRecords("reply");
    ObjectNode replyFields = reply.putObject("properties");
    replyFields.putObject("result").put("$ref", Models.PLACE + model + "Result");
    if (puzzle.isKeyed()) {
      requestFields.setAll(aroundRecords("keyedRequest"));
      replyFields.setAll(aroundRecords("keyedReply"));
    }
    models.addRecords(requests, true);
    models.addRecords(
        new RecordSchemas(records.mapper(), false).of(records.result(), model + "Result"), false);
    models.addResponse(model + "Reply", reply);
    return added;
  }

  private ObjectNode aroundRecords(String part) {
    return files.read(AROUND_RECORDS, "/definitions/" + part);
  }

  private void addRoutes(ServedPuzzle served, String model) {
    String puzzle = served.name();
    String id = Character.toLowerCase(model.charAt(0)) + model.substring(1);
    String operation = resource("operation.json").replace("PUZZLE", puzzle).replace("MODEL", model);
    ObjectNode paths = document.withObjectProperty("paths");
    paths.putObject("/v1/" + puzzle).set("post", parse(operation).put("operationId", id));
    ObjectNode keyed = parse(operation).put("operationId", id + "WithKey");
    keyed.withArrayProperty("parameters").addObject().put("$ref", "#/components/parameters/key");
    paths.putObject("/v1/" + puzzle + "/{key}").set("post", keyed);
    if (served.isKeyed()) {
      ObjectNode events = parse(resource("events.json").replace("PUZZLE", puzzle));
      paths
          .putObject("/v1/" + puzzle + "/{key}/events")
          .set("get", events.put("operationId", id + "Events"));
    }
  }

  static String capitalized(String word) {
    return Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }

  private static ObjectNode schemaFile(String name) {
    return parse(
        resource(
            Set.of(FAILURE, AROUND_RECORDS).contains(name)
                ? name
                : "/dev/puzzleq/contracts/schemas/" + name));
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
