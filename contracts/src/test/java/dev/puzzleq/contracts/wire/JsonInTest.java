package dev.puzzleq.contracts.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.Saper;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.Printable;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonInTest {
  private static JsonIn read(String json) {
    return JsonIn.read(json.replace('\'', '"').getBytes(UTF_8));
  }

  private static JobError faultOf(Runnable reading) {
    try {
      reading.run();
    } catch (InvalidField fault) {
      return Rejection.of(fault).toError(null);
    } catch (Rejection rejection) {
      return rejection.toError(null);
    }
    throw new AssertionError("it was accepted");
  }

  @ParameterizedTest
  @CsvSource({
    "10.0,10",
    "1e3,1000",
    "\"10\",10",
    "-0,0",
    "0e-999999999999,0",
    "1200E-2,12",
    "0.0001e4,1",
    "9007199254740993.0,9007199254740993",
    "18446744073709551626,9223372036854775807",
    "1e99999999999999999999,9223372036854775807",
    "-1e40,-9223372036854775808"
  })
  void convertsIntegersExactlyAndSaturates(String spelled, long value) {
    assertThat(read("{'a':" + spelled + "}").root().get("a").asLong()).isEqualTo(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2.5",
        "1e-1",
        "1e-99999999999999999999",
        "'ten'",
        "''",
        "' 1'",
        "true",
        "null",
        "[1]",
        "{}"
      })
  void takesNothingElseForAnInteger(String spelled) {
    JobError error =
        faultOf(
            () ->
                read("{'a':[{'b':" + spelled + "}]}")
                    .root()
                    .get("a")
                    .asList(item -> item.get("b").asLong()));
    assertThat(error.code()).isEqualTo("INVALID_REQUEST");
    assertThat(error.field()).isEqualTo("a[0].b");
  }

  @Test
  void readsANumberAsLongAsARequest() {
    assertThat(read("{'a':7." + "0".repeat(800_000) + "}").root().get("a").asInt()).isEqualTo(7);
    assertThat(read("{'a':" + "9".repeat(800_000) + "}").root().get("a").asInt())
        .isEqualTo(Integer.MAX_VALUE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"c080", "eda080", "f4908080", "ff", "e282"})
  void refusesWhatIsNotUtf8AndKeepsTheId(String bad) {
    JsonIn json = JsonIn.read(HexFormat.of().parseHex("7b226964223a372c2261223a22" + bad + "227d"));
    assertThat(faultOf(json::root).message()).contains("not UTF-8 at byte 14");
    assertThat(json.id()).isEqualTo(new Id("7", true));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':1}{'a':2}",
        "{'a':1}}",
        "{'a':{}",
        "{'a':'}",
        "[{}",
        "1 {}",
        "{'a':1,'a':{}}"
      })
  void oneValueNeverRunsIntoTheNext(String bad) {
    assertThat(read("{'a':3}").root().get("a").asInt()).isEqualTo(3);
    assertThat(faultOf(read(bad)::root).code()).isEqualTo("MALFORMED_JSON");
    assertThat(read("{'a':4}").root().get("a").asInt()).isEqualTo(4);
  }

  @Property(seed = "3")
  void anyStringIsReadBackAsItWasWritten(@ForAll String text) {
    byte[] written = JsonOut.bytes(out -> out.putList("a", List.of(text, "[", "{"), JsonOut::add));
    assertThat(JsonIn.read(written).root().get("a").asList(Value::asString))
        .containsExactly(text, "[", "{");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-16", "UTF-32LE", "UTF-32BE"})
  void refusesOtherEncodings(String charset) {
    byte[] value = "{\"a\":1}".getBytes(Charset.forName(charset));
    assertThat(faultOf(JsonIn.read(value)::root).code()).isEqualTo("MALFORMED_JSON");
  }

  @Test
  void skipsAByteOrderMark() {
    assertThat(read("\uFEFF{'a':1}").root().get("a").asInt()).isEqualTo(1);
    assertThat(read("\uFEFF{}").root().has("a")).isFalse();
  }

  @Test
  void aMessageThatFailsOrWritesAnotherDoesNotSpoilTheNext() {
    Message failing =
        out -> {
          out.put("half", 1);
          throw new IllegalStateException("bug");
        };
    assertThatThrownBy(() -> JsonOut.bytes(failing)).hasMessage("bug");
    Message nesting =
        out -> out.put("a", 1).put("b", new String(JsonOut.bytes(in -> in.put("c", 2)), UTF_8));
    assertThat(JsonOut.bytes(nesting)).asString().isEqualTo("{\"a\":1,\"b\":\"{\\\"c\\\":2}\"}");
    assertThat(JsonOut.bytes(out -> {})).asString().isEqualTo("{}");
  }

  @Test
  void aMissingFieldIsNamedWithTheFieldsSentInItsPlace() {
    JobError error = faultOf(() -> Ninja.read(read("{'n':2,'gaurds':[]}").root()));
    assertThat(error.field()).isEqualTo("guards");
    assertThat(error.message())
        .isEqualTo("guards is missing; it must be an array (the fields sent are 'gaurds', 'n')");
    String guard = "{'n':2,'guards':[{'row':1,'col':1,'facing':'L'}]}";
    assertThat(faultOf(() -> Ninja.read(read(guard).root())).message())
        .contains("guards[0].column is missing", "'col'");
    String crowded = "{'a':0,'b':0,'c':0,'d':0,'e':0,'f':0,'g':0,'ruote':'X'}";
    assertThat(faultOf(() -> Dice.read(read(crowded).root())).message()).contains("'ruote'", "...");
    assertThat(faultOf(() -> Dice.read(read("{}").root())).message())
        .isEqualTo("route is missing; it must be a string");
  }

  @Test
  void allows32LevelsAndRanksMoreAboveOtherFaults() {
    assertThat(read("{'a':" + "[".repeat(40) + "]".repeat(40) + ",'id':1}").id())
        .isEqualTo(new Id("1", true));
    assertThat(read("{'a':" + "[".repeat(31) + "]".repeat(31) + "}").root().has("a")).isTrue();
    assertThat(faultOf(read("{'b':1,'b':1,'a':" + "[".repeat(32))::root).code())
        .isEqualTo("LIMIT_EXCEEDED");
  }

  @Test
  void findsTheIdAfterADuplicateButNeverPicksOneOfTwo() {
    assertThat(read("{'a':null,'a':1,'id':'x'}").id()).isEqualTo(new Id("x", false));
    assertThat(faultOf(read("{'a':null,'a':1}")::root).code()).isEqualTo("MALFORMED_JSON");
    assertThat(read("{'id':1,'id':2}").id()).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "7",
        "-0",
        "1e3",
        "123456789012345678901234567890",
        "'7'",
        "'żółw'",
        "''",
        "'\\uD800'",
        "'\\uD800x'"
      })
  void echoesTheIdAsSent(String id) {
    byte[] reply =
        Envelope.ok(read("{'id':" + id + "}").id(), "dice", 0, false, "{}".getBytes(UTF_8));
    assertThat(new String(reply, UTF_8)).startsWith("{\"id\":" + id.replace('\'', '"') + ",");
  }

  @Test
  void refusesAnIdOfTheWrongKindOrLength() {
    assertThat(faultOf(read("{'id':2.5}")::root).code()).isEqualTo("INVALID_REQUEST");
    assertThat(faultOf(read("{'id':'" + "x".repeat(257) + "'}")::root).code())
        .isEqualTo("LIMIT_EXCEEDED");
    assertThat(read("{'id':'" + "\uD83C\uDFB2".repeat(256) + "'}").id()).isNotNull();
  }

  @Property(seed = "1", tries = 5000)
  void answersAnyBytesWithAResultOrAContractError(@ForAll @Size(max = 40) byte[] bytes) {
    readAsEveryPuzzle(bytes);
  }

  @Property(seed = "2", tries = 20_000)
  void answersAnyDamagedRequestWithAResultOrAContractError(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 4) int blows) {
    var random = new Random(seed);
    byte[] bytes =
        ("{'id':12,'op':'remove','cells':[[2,3e0]],'n':2.0,'guards':[{'row':1,'column':'1','facing':'L'}],"
                + "'history':[{'row':1,'column':1,'answer':0}],'diagonals':[1,null],'route':'\\u00e9\u00e9','x':true}")
            .replace('\'', '"')
            .getBytes(UTF_8);
    for (int i = 0; i < blows; i++) {
      bytes[random.nextInt(bytes.length)] =
          random.nextBoolean() ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
    }
    readAsEveryPuzzle(
        random.nextInt(4) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes);
  }

  private static void readAsEveryPuzzle(byte[] bytes) {
    JsonIn json = JsonIn.read(bytes);
    for (Function<Value, Message> reader :
        List.<Function<Value, Message>>of(
            Wallgrid::read, Saper::read, Diagonals::read, Dice::read, Ninja::read)) {
      try {
        Message request = reader.apply(json.root());
        assertThat(reader.apply(JsonIn.read(JsonOut.bytes(request)).root())).isEqualTo(request);
      } catch (InvalidField | Rejection fault) {
        Rejection rejection =
            fault instanceof InvalidField field ? Rejection.of(field) : (Rejection) fault;
        assertThat(rejection.code())
            .isIn(ErrorCode.MALFORMED_JSON, ErrorCode.INVALID_REQUEST, ErrorCode.LIMIT_EXCEEDED);
        assertThat(rejection.getMessage())
            .hasSizeBetween(1, 500)
            .isEqualTo(Printable.of(rejection.getMessage()));
        assertThat(
                JsonIn.read(Envelope.error(json.id(), "dice", rejection.toError(null)))
                    .root()
                    .has("error"))
            .isTrue();
      }
    }
  }
}
