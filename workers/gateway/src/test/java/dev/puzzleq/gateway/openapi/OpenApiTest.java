package dev.puzzleq.gateway.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaLocation;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.ParseOptions;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class OpenApiTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void swaggerParserAcceptsTheDocumentWithNoMessage(boolean needsToken) {
    var options = new ParseOptions();
    options.setResolve(true);
    String document = new String(OpenApi.document(Described.PUZZLES, needsToken), UTF_8);

    var parsed = new OpenAPIV3Parser().readContents(document, null, options);

    assertThat(parsed.getMessages()).isEmpty();
    assertThat(parsed.isOpenapi31()).isTrue();
    assertThat(parsed.getOpenAPI().getPaths()).containsKeys("/v1/dice", "/v1/wallgrid/{key}");
    assertThat(parsed.getOpenAPI().getSecurity() != null).isEqualTo(needsToken);
  }

  @Test
  void everyReferencePointsInsideTheDocument() {
    assertThat(Described.DOCUMENT.findValuesAsString("$ref"))
        .isNotEmpty()
        .allMatch(to -> to.startsWith("#/") && Described.DOCUMENT.at(to.substring(1)).isObject());
  }

  @Test
  void generatorsFindOnlyPlainObjects() {
    JsonNode schemas = Described.DOCUMENT.at("/components/schemas").deepCopy();
    schemas.forEach(schema -> ((ObjectNode) schema).remove("then"));

    assertThat(List.of("oneOf", "anyOf", "allOf", "const"))
        .allMatch(keyword -> schemas.findValue(keyword) == null);
    assertThat(schemas.at("/WallgridRequest/properties").propertyNames())
        .contains("op", "n", "x", "cells", "ifVersion", "input", "check");
    assertThat(
            Stream.of(
                "/WallgridRequest/properties/ifVersion",
                "/WallgridReply/properties/version",
                "/FailureError/properties/version",
                "/DiceReplyResult/properties/x"))
        .allMatch(field -> schemas.at(field + "/format").asString().equals("int64"));
  }

  @Test
  void everySchemaIsOfTheDraftThatOpenApiNeeds() {
    // The validator reads this meta-schema from its own jar.
    var draft =
        Described.SCHEMAS.getSchema(
            SchemaLocation.of("https://json-schema.org/draft/2020-12/schema"));
    JsonNode schemas = Described.DOCUMENT.at("/components/schemas");

    assertThat(schemas.values())
        .isNotEmpty()
        .allSatisfy(schema -> assertThat(draft.validate(schema)).isEmpty());
    assertThat(List.of("definitions", "dependencies", "additionalItems", "$schema"))
        .allMatch(keyword -> schemas.findValue(keyword) == null);
  }

  @ParameterizedTest
  @CsvSource({"wallgrid,check", "saper,referee", "diagonals,check", "dice,check", "ninja,check"})
  void theExamplesInTheSchemaFilesAreValidGradingIncluded(String puzzle, String grading)
      throws IOException {
    assertThat(examples(puzzle + ".request"))
        .anyMatch(request -> request.has(grading))
        .allSatisfy(request -> assertThat(Described.faultsInRequest(puzzle, request)).isEmpty());
    assertThat(examples(puzzle + ".reply"))
        .isNotEmpty()
        .allSatisfy(reply -> assertThat(Described.faultsInResponse(puzzle, 200, reply)).isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | {"puzzle":"dice","status":"ok","result":{"x":1,"y":0,"dots":7}}
          200 | {"puzzle":"dice","status":"ok","result":{"correct":true}}
          200 | {"puzzle":"dice","status":"error","error":{"code":"A","message":"","line":1,"source":{"topic":"t","partition":0,"offset":0}}}
          503 | {"status":"error","error":{"code":"UNAVAILABLE"}}
          404 | {"puzzle":"dice","status":"ok","result":{"x":1,"y":0,"dots":3}}
          """)
  void aWrongResponseIsInvalid(int status, String body) {
    assertThat(Described.faultsInResponse("dice", status, JsonMapper.shared().readTree(body)))
        .isNotEmpty();
  }

  private static List<JsonNode> examples(String schema) throws IOException {
    String file = "/dev/puzzleq/contracts/schemas/" + schema + ".json";
    try (var in = OpenApi.class.getResourceAsStream(file)) {
      return JsonMapper.shared().readTree(in).get("examples").valueStream().toList();
    }
  }
}
