package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WrappingTest {
  @SuppressWarnings("ImmutableEnumChecker") // the functions hold no state
  enum Layer {
    SCHEMA_REGISTRY(json -> "\0\0\0\1{" + json),
    ENCODED_TWICE(WrappingTest::asString),
    CONNECT(json -> quoted("{'schema':{'fields':[{'field':'route'}]},'payload': ") + json + " }"),
    CONNECT_WITH_NO_SCHEMA(json -> quoted("\uFEFF{'payload':") + json + quoted(",'schema':null}")),
    CLOUD_EVENT(
        json -> quoted("{'id':'ż','data':") + json + quoted(",'specversion':'1.0','tenant':7}")),
    CLOUD_EVENT_IN_BASE64(
        json ->
            quoted("{'specversion':'1.0','id':'e','data_base64':'%s'}")
                .replace("%s", Base64.getEncoder().encodeToString(json.getBytes(UTF_8))));

    final UnaryOperator<String> wrap;

    Layer(UnaryOperator<String> wrap) {
      this.wrap = wrap;
    }
  }

  private static final String ROLL = quoted("{'id':7,'route':'X'}");

  private static String quoted(String json) {
    return json.replace('\'', '"');
  }

  private static String asString(String text) {
    String object = new String(JsonOut.bytes(out -> out.put("a", text)), UTF_8);
    return object.substring("{\"a\":".length(), object.length() - 1);
  }

  /** The reply of a dice worker that echoes the request. */
  private static String reply(String value) {
    JsonIn json = JsonIn.read(value.getBytes(UTF_8), Set.of("op", "route"));
    try {
      return new String(
          Envelope.ok(json.id(), "dice", 0, false, JsonOut.bytes(Dice.read(json.root()))), UTF_8);
    } catch (InvalidField | Rejection fault) {
      Rejection bad = fault instanceof InvalidField field ? Rejection.of(field) : (Rejection) fault;
      return new String(Envelope.error(json.id(), "dice", bad.toError(null)), UTF_8);
    }
  }

  private static JobError errorFor(byte[] value) {
    return catchThrowableOfType(Rejection.class, JsonIn.read(value)::root).toError(null);
  }

  @ParameterizedTest
  @EnumSource
  void aWrappedRequestGetsThePlainRequestsReply(Layer layer) {
    for (String request :
        List.of(
            "{'id':1e3,'route':'X'}",
            "{'route':'żółw \\n'}",
            "{'id':'a','ruote':'X'}",
            "{'id':2.5,'route':'X'}",
            "{'id':1,'route':'X','route':'Y'}",
            "{'id':1,'route':'X','deep':" + "[".repeat(31) + "]".repeat(31) + "}",
            "{'id':1,'route':'X','deep':" + "[".repeat(32) + "]".repeat(32) + "}",
            "{'id':1,'route':'" + "X".repeat(20_000) + "'}",
            "{}")) {
      assertThat(reply(layer.wrap.apply(quoted(request)))).isEqualTo(reply(quoted(request)));
    }
  }

  @ParameterizedTest
  @EnumSource
  void theRequestAndItsIdAreFoundWithoutBuildingIt(Layer layer) {
    byte[] wrapped = layer.wrap.apply(ROLL).getBytes(UTF_8);
    assertThat(JsonIn.skim(wrapped, Set.of()).id()).isEqualTo(new Id("7", true));
    assertThat(JsonIn.unwrap(wrapped, Set.of())).asString().isEqualTo(ROLL);
  }

  @ParameterizedTest
  @EnumSource
  void onlyOneLayerIsTakenOff(Layer outer) {
    for (Layer inner : List.of(Layer.ENCODED_TWICE, Layer.CONNECT, Layer.CLOUD_EVENT)) {
      assertThat(errorFor(outer.wrap.apply(inner.wrap.apply(ROLL)).getBytes(UTF_8)).message())
          .contains("wrapped twice");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'route':'X','schema':null,'payload':{'route':'Y'}}",
        "{'schema':null,'payload':{'input':'1 Y.'},'route':'X'}",
        "{'specversion':'1.0','data':{'id':1,'route':'Y'},'route':'X'}"
      })
  void aRequestIsNeverTakenForAWrapping(String value) {
    assertThat(reply(quoted(value))).isEqualTo(reply(quoted("{'route':'X'}")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'schema':null,'payload':null}              | INVALID_REQUEST | payload of Kafka Connect's envelope
          {'schema':null,'payload':'3X-Y'}            | INVALID_REQUEST | payload of Kafka Connect's envelope
          {'specversion':'1.0','id':'e'}              | INVALID_REQUEST | data of a CloudEvent
          {'specversion':'1.0','data':[{}]}           | INVALID_REQUEST | data of a CloudEvent
          {'specversion':'1.0','data_base64':'?'}     | INVALID_REQUEST | in base64
          {'specversion':'1.0','data':{},'data':{}}   | MALFORMED_JSON  | appears twice
          {'specversion':'1.0','data':{}} x           | MALFORMED_JSON  | not JSON
          {'specversion':'1.0','data':{}              | MALFORMED_JSON  | cut short
          '{\\'route\\':'                             | MALFORMED_JSON  | cut short
          '3X-Y'                                      | MALFORMED_JSON  | not an object
          """)
  void aBadWrappingIsNamed(String value, String code, String cause) {
    JobError error = errorFor(quoted(value).getBytes(UTF_8));
    assertThat(error.code()).isEqualTo(code);
    assertThat(error.message()).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(strings = {"00", "0000000007", "00000000070833582d59", "00000000ff000a0433582d59"})
  void aZeroByteWithNoJsonLooksLikeAvroOrProtobuf(String hex) {
    JobError error = errorFor(HexFormat.of().parseHex(hex));
    assertThat(error.code()).isEqualTo("MALFORMED_JSON");
    assertThat(error.message()).contains("Avro or Protobuf");
  }

  @Test
  void utf16IsNotTakenForAvro() {
    assertThat(errorFor(ROLL.getBytes(UTF_16BE)).message()).contains("UTF-16");
  }
}
