package dev.puzzleq.outside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.testing.Cases;
import dev.puzzleq.testing.Deployment;
import dev.puzzleq.testing.Json;
import dev.puzzleq.testing.Program;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The published schemas and AsyncAPI document say what the workers do. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SchemasIT {
  private static final String FOLDER = "classpath:dev/puzzleq/contracts/schemas/";
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);

  /** The one case that workers accept only because they read more than the plain spelling. */
  private static final JsonNode LOOSELY_SPELLED =
      Json.of("{'op':'CREATE','n':5.0,'replace':null,'note':'ignored'}");

  private static Deployment deployment;
  private static PuzzleClient client;

  @BeforeAll
  static void start() {
    deployment = new Deployment();
    client = deployment.startWorkers().client();
  }

  @AfterAll
  static void stop() throws Exception {
    deployment.close();
  }

  static Stream<String> puzzles() {
    return Puzzles.all().stream().map(Handler::name);
  }

  @ParameterizedTest
  @MethodSource("puzzles")
  @Order(1) // the examples show the versions of a new deployment
  void eachExampleRequestGetsTheExampleReply(String puzzle) {
    var replies = new ArrayList<JsonNode>();
    for (JsonNode request : examples(puzzle + ".request")) {
      assertValid(puzzle + ".request", request);
      replies.add(ask(puzzle, "example", request.toString().getBytes(UTF_8)));
    }
    assertThat(replies).isNotEmpty().containsExactlyElementsOf(examples(puzzle + ".reply"));
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void everyEventFitsAndTheExampleRequestsMadeTheExampleEvents() {
    var events = deployment.tail(deployment.topics.events("wallgrid")).all();

    events.forEach(event -> assertValid("wallgrid.event", Json.parse(event.value())));
    assertThat(events)
        .filteredOn(event -> Arrays.equals(event.key(), "example".getBytes(UTF_8)))
        .map(event -> Json.parse(event.value()))
        .containsExactlyElementsOf(examples("wallgrid.event"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'op':'delete'}",
        "{'op':'delete','version':0}",
        "{'op':'create','version':1}",
        "{'op':'remove','version':2,'cells':[[2,2]],'rooms':1}",
        "{'op':'remove','previous':1,'version':2,'cells':[],'rooms':1}"
      })
  void theSchemaRejectsAWrongEvent(String event) {
    assertThat(schema("wallgrid.event").validate(Json.of(event))).isNotEmpty();
  }

  @Test
  void theEnvelopeFitsItsExamplesAndListsEveryErrorCode() {
    assertThat(examples("envelope")).isNotEmpty().allSatisfy(it -> assertValid("envelope", it));
    JsonNode code = schema("envelope").getSchemaNode().at("/definitions/error/properties/code");
    assertThat(code.get("examples").valueStream().map(JsonNode::asString))
        .containsExactlyElementsOf(Arrays.stream(ErrorCode.values()).map(Enum::name).toList());
  }

  @Test
  void theExampleJobsAndTheirRepliesFit() throws IOException {
    for (JsonNode job : lines(Program.ROOT.resolve("examples/jobs.jsonl"))) {
      String puzzle = job.get("puzzle").asString();
      assertValid(puzzle + ".request", job);
      JsonNode reply = ask(puzzle, job.path("key").asString(null), job.toString().getBytes(UTF_8));
      assertThat(reply.has("result")).as("%s", reply).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.puzzleq.testing.Cases#files")
  void theCasesAndTheirRepliesFit(String file) throws IOException {
    List<JsonNode> cases = Cases.in(file);
    List<CompletableFuture<JsonNode>> replies = cases.stream().map(SchemasIT::sendCase).toList();

    for (int i = 0; i < cases.size(); i++) {
      JsonNode each = cases.get(i);
      JsonNode request = each.get("request");
      if (each.has("result") && request != null && !request.equals(LOOSELY_SPELLED)) {
        assertValid(each.get("puzzle").asString() + ".request", request);
      }
      JsonNode reply = replies.get(i).join();
      assertValid(each.get("puzzle").asString() + ".reply", reply);
      assertThat(reply.has("result")).as("%s for %s", reply, each).isEqualTo(each.has("result"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          wallgrid  | {}
          wallgrid  | {'op':'add'}
          wallgrid  | {'op':'create'}
          wallgrid  | {'op':'create','n':1001}
          wallgrid  | {'op':'create','n':5,'replace':'yes'}
          wallgrid  | {'op':'remove','x':2}
          wallgrid  | {'op':'remove','x':2.5,'y':2}
          wallgrid  | {'op':'remove','cells':[[2,2,2]]}
          wallgrid  | {'op':'remove','cells':[[2,2]],'x':2}
          wallgrid  | {'op':'count','input':'5 count'}
          wallgrid  | {'op':'delete','x':2,'y':2}
          wallgrid  | {'op':'delete','cells':[[2,2]]}
          wallgrid  | {'op':'delete','n':5}
          wallgrid  | {'op':'delete','ifVersion':0}
          wallgrid  | {'op':'create','n':5,'ifVersion':-1}
          wallgrid  | {'op':'remove','x':2,'y':2,'ifVersion':1.5}
          wallgrid  | {'op':'remove','cells':[],'ifVersion':false}
          wallgrid  | {'op':'create','n':5,'cells':[[2,2]]}
          wallgrid  | {'op':'remove','x':2,'y':2,'replace':true}
          saper     | {'input':'1'}
          saper     | {'bomb':{'row':1,'column':1}}
          saper     | {'bomb':{'row':4,'column':1}}
          saper     | {'history':[{'row':1,'column':1,'answer':2}]}
          saper     | {'history':[],'bomb':{'row':2,'column':2}}
          diagonals | {'diagonals':[0]}
          diagonals | {'diagonals':['ten']}
          diagonals | {'diagonals':[1000000000000000001]}
          diagonals | {'diagonals':['1000000000000000001']}
          dice      | []
          dice      | {'route':5}
          dice      | {'route':'X','id':true}
          dice      | {'route':'X','input':'1 X.'}
          ninja     | {'n':2}
          ninja     | {'n':0,'guards':[]}
          ninja     | {'n':2,'guards':[{'row':2,'column':1,'facing':'left'}]}
          ninja     | {'n':2,'guards':[{'row':1,'column':1,'facing':'up'}]}
          ninja     | {'guards':[{'row':1,'column':1,'facing':'left'}],'input':'1 1 0'}
          ninja     | {'n':1,'input':'1 1 0'}
          wallgrid  | {'op':'count','check':{'input':'5','output':''}}
          wallgrid  | {'input':'5','check':{'input':'5','output':''}}
          diagonals | {'check':{'input':'2','output':4}}
          dice      | {'check':'1 X.'}
          dice      | {'check':{'output':''}}
          ninja     | {'check':{'n':2,'guards':[],'entry':1}}
          ninja     | {'check':{'n':1,'guards':[],'entry':1,'moves':'BB','input':'0','output':''}}
          saper     | {'check':{'input':'1','output':''}}
          saper     | {'referee':{}}
          saper     | {'referee':{'moves':[1]}}
          saper     | {'referee':{'moves':[],'bomb':{'row':1,'column':1}}}
          saper     | {'referee':{'moves':[]},'bomb':{'row':2,'column':2}}
          """)
  void schemaAndWorkerBothRejectAWrongRequest(String puzzle, String request) {
    assertThat(schema(puzzle + ".request").validate(Json.of(request))).isNotEmpty();
    JsonNode reply = ask(puzzle, "wrong", Json.quoted(request).getBytes(UTF_8));
    assertThat(reply.at("/error/code").asString())
        .isIn("INVALID_REQUEST", "LIMIT_EXCEEDED", "MALFORMED_JSON");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          wallgrid  | {}
          wallgrid  | {'rooms':-1}
          wallgrid  | {'n':1,'rooms':0,'rows':['x']}
          saper     | {'action':'dig','row':1,'column':1,'line':'odkryj 1 1'}
          saper     | {'won':true}
          diagonals | {'sides':[4]}
          dice      | {'x':0,'y':0,'dots':7}
          ninja     | {'succeeds':true}
          ninja     | {'succeeds':true,'seconds':4,'entry':1,'moves':'UP'}
          dice      | {'correct':false,'answers':1,'right':0}
          ninja     | {'correct':true,'seconds':8}
          saper     | {'answers':[2],'verdict':'playing'}
          """)
  void theSchemasRejectAWrongResult(String puzzle, String result) {
    JsonNode reply = Json.of("{'puzzle':'%s','status':'ok','result':%s}".formatted(puzzle, result));
    assertValid("envelope", reply);
    assertThat(schema(puzzle + ".reply").validate(reply)).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'puzzle':'dice','status':'ok'}",
        "{'puzzle':'dice','result':{'output':''}}",
        "{'puzzle':'ninja','status':'ok','result':{'output':''}}",
        "{'puzzle':'dice','status':'error','result':{'output':''}}",
        "{'puzzle':'dice','status':'error','error':{'code':'INTERNAL','message':'no source'}}"
      })
  void theSchemasRejectAWrongEnvelope(String reply) {
    assertThat(schema("dice.reply").validate(Json.of(reply))).isNotEmpty();
  }

  @Test
  void theAsyncApiDocumentNamesEveryTopicSchemaAndHeader() throws Exception {
    JsonNode document;
    try (InputStream yaml = Topics.class.getResourceAsStream("asyncapi.yaml")) {
      document = new YAMLMapper().readTree(yaml);
    }
    List<String> addresses =
        document.get("channels").findValuesAsString("address").stream()
            .map(address -> address.replace("{prefix}", deployment.topics.prefix()))
            .toList();

    assertThat(addresses)
        .contains(deployment.topics.deadLetters(), deployment.topics.events("wallgrid"));
    for (String puzzle : puzzles().toList()) {
      assertThat(addresses)
          .contains(deployment.topics.requests(puzzle), deployment.topics.responses(puzzle));
      assertThat(document.findValuesAsString("$ref"))
          .contains("schemas/" + puzzle + ".request.json", "schemas/" + puzzle + ".reply.json");
    }
    for (Field header : HeaderNames.class.getFields()) {
      String name = (String) header.get(null);
      assertThat(document.at("/components/schemas").findValue(name)).as(name).isNotNull();
    }
  }

  /** Returns a real worker's reply, having held it against its schema. */
  private static JsonNode ask(String puzzle, String key, byte[] value) {
    JsonNode reply = send(puzzle, key, value).join();
    assertValid(puzzle + ".reply", reply);
    return reply;
  }

  private static void assertValid(String schema, JsonNode message) {
    assertThat(schema(schema).validate(message)).as("%s as %s", message, schema).isEmpty();
  }

  private static Schema schema(String name) {
    return SCHEMAS.getSchema(SchemaLocation.of(FOLDER + name + ".json"));
  }

  private static List<JsonNode> examples(String schema) {
    return schema(schema).getSchemaNode().get("examples").valueStream().toList();
  }

  private static List<JsonNode> lines(Path file) throws IOException {
    List<JsonNode> lines = Files.readAllLines(file).stream().map(Json::parse).toList();
    assertThat(lines).isNotEmpty();
    return lines;
  }

  private static CompletableFuture<JsonNode> sendCase(JsonNode each) {
    String puzzle = each.get("puzzle").asString();
    if (each.path("base64").isNull()) { // a null value, which our client cannot send
      return CompletableFuture.completedFuture(
          deployment.ask(new ProducerRecord<>(deployment.topics.requests(puzzle), null)));
    }
    byte[] value =
        each.has("request")
            ? each.get("request").toString().getBytes(UTF_8)
            : Base64.getDecoder().decode(each.get("base64").asString());
    return send(puzzle, each.path("key").asString(null), value);
  }

  private static CompletableFuture<JsonNode> send(String puzzle, String key, byte[] value) {
    return client
        .sendJson(puzzle, key == null ? null : key.getBytes(UTF_8), value, CallOptions.NONE)
        .thenApply(reply -> Json.parse(reply.value()));
  }
}
