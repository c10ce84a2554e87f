package dev.puzzleq.gateway.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.puzzleq.api.KeyedPuzzle;
import dev.puzzleq.api.Puzzle;
import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.State;
import dev.puzzleq.api.StatelessPuzzle;
import dev.puzzleq.api.internal.BoundPuzzle;
import dev.puzzleq.contracts.wire.Envelope;
import io.swagger.v3.parser.OpenAPIV3Parser;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.Year;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The document's schemas for records, held against the code that binds those records. */
class OwnPuzzleTest {
  enum Side {
    LEFT,
    @JsonProperty("right-hand")
    RIGHT
  }

  record Player(String name, @JsonProperty("years") int age, List<String> tags) {}

  record Tree(long weight, List<Tree> branches, Optional<Tree> graft) {}

  record Pair<T>(T first, T second) {}

  record Mail(@JsonValue String address) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    Mail {}
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "op")
  sealed interface Move {
    record Step(
        int by, Optional<Player> player, @Nullable Side side, @Nullable Map<String, Player> seen)
        implements Move {}

    record Repeat(List<Move> moves) implements Move {}

    @JsonTypeName("wait")
    record Pass() implements Move {}
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared
  record All(
      long count,
      Optional<Double> share,
      OptionalInt limit,
      @Nullable Byte small,
      byte @Nullable [] blob,
      int @Nullable [] cells,
      @Nullable BigDecimal price,
      @Nullable Side side,
      @Nullable Set<Side> sides,
      @Nullable Player player,
      @Nullable Map<String, Player> team,
      @Nullable Map<Side, List<Long>> scores,
      @Nullable List<Optional<String>> notes,
      @Nullable Tree tree,
      @Nullable Pair<Long> span,
      @Nullable Pair<Player> rivals,
      @Nullable Mail mail,
      @Nullable Move move,
      @Nullable Instant at,
      @Nullable ZonedDateTime zoned,
      @Nullable Year year,
      @Nullable Duration pause,
      @Nullable UUID ticket,
      @Nullable Object anything,
      @Nullable JsonNode json,
      @JsonIgnore @Nullable String hidden) {}

  record Request(long add, Optional<String> iframe) {}

  record Reply(long total) {}

  abstract static class Echo<T> implements StatelessPuzzle<T, T> {
    private final String name;

    Echo(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public T handle(T request) {
      return request;
    }
  }

  static final class HighScore implements KeyedPuzzle<Request, Reply> {
    @Override
    public String name() {
      return "high-score";
    }

    @Override
    public Reply handle(Request request, State state) {
      return new Reply(request.add());
    }
  }

  private static final List<BoundPuzzle> OWN =
      Stream.<Puzzle>of(
              new HighScore(),
              new Echo<All>("all") {},
              new Echo<Move>("moves") {},
              new Echo<Tree>("trees") {},
              new Echo<Pair<Side>>("pairs") {},
              new Echo<Reply>("live") {},
              new Echo<Reply>("highscore") {},
              new Echo<Reply>("dice-with-key") {})
          .map(BoundPuzzle::new)
          .toList();

  private static final byte[] TEXT =
      OpenApi.document(
          Stream.concat(Described.PUZZLES.stream(), OWN.stream().map(OwnPuzzleTest::served))
              .toList(),
          false);

  private static final JsonNode DOCUMENT = JsonMapper.shared().readTree(TEXT);
  private static final JsonNode SCHEMAS = DOCUMENT.at("/components/schemas");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          all   | 'count':1,'id':'a','unknown':1
          all   | 'count':1,'share':null,'limit':null,'side':null,'player':null,'team':null,'move':null,'mail':null
          all   | 'count':1,'share':0.5,'limit':3,'small':7,'blob':'AQI=','cells':[1],'price':5.25
          all   | 'count':1,'side':'right-hand','sides':['LEFT'],'scores':{'LEFT':[1]},'notes':['a']
          all   | 'count':1,'team':{'a':{'name':'Ann','years':3,'tags':[]}}
          all   | 'count':1,'tree':{'weight':1,'branches':[{'weight':2,'branches':[],'graft':null}]}
          all   | 'count':1,'span':{'first':1,'second':2},'mail':'a@b','anything':[1],'json':5
          all   | 'count':1,'at':'2030-01-31T12:00:00Z','zoned':'2030-01-31T12:00+01:00[Europe/Warsaw]','year':2030,'pause':'PT1S'
          all   | 'count':1,'move':{'op':'Repeat','moves':[{'op':'wait'},{'op':'Step','by':1}]}
          moves | 'op':'wait','id':7
          moves | 'op':'Step','by':1,'player':null,'side':null,'seen':null
          moves | 'op':'Step','by':1,'side':'LEFT','seen':{'a':{'name':'Ann','years':3,'tags':[]}}
          trees | 'weight':1,'branches':[],'graft':{'weight':2,'branches':[]}
          pairs | 'first':'LEFT','second':'right-hand'
          """)
  void whatTheWorkerTakesAndAnswersIsValid(String puzzle, String fields) {
    byte[] request = json(fields);
    BoundPuzzle bound = own(puzzle);
    byte[] result = bound.handle(bound.readRequest(request));

    assertThat(faults(puzzle, "/requestBody", request)).isEmpty();
    assertThat(faults(puzzle, "/responses/200", Envelope.ok(null, puzzle, 0, false, result)))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          all   | 'share':0.5
          all   | 'count':null
          all   | 'count':1.5
          all   | 'count':1,'limit':true
          all   | 'count':1,'side':'UP'
          all   | 'count':1,'sides':[null]
          all   | 'count':1,'player':{'name':'Ann','age':3,'tags':[]}
          all   | 'count':1,'player':{'name':null,'years':3,'tags':[]}
          all   | 'count':1,'team':{'a':{'years':3,'tags':[]}}
          all   | 'count':1,'scores':{'LEFT':[true]}
          all   | 'count':1,'tree':{'weight':1,'branches':[{'branches':[]}]}
          all   | 'count':1,'span':{'first':1,'second':{}}
          all   | 'count':1,'rivals':{'first':1,'second':2}
          all   | 'count':1,'mail':[]
          all   | 'count':1,'move':{'op':'Repeat','moves':[{'op':'Step'}]}
          moves | 'by':1
          moves | 'op':'Jump'
          moves | 'op':'Step','by':1,'player':{}
          pairs | 'first':'LEFT','second':2
          """)
  void whatTheWorkerRefusesIsInvalid(String puzzle, String fields) {
    assertThatExceptionOfType(Rejection.class)
        .isThrownBy(() -> own(puzzle).readRequest(json(fields)));
    assertThat(faults(puzzle, "/requestBody", json(fields))).isNotEmpty();
  }

  @Test
  void onlyAKeyedPuzzleSpeaksOfVersions() {
    assertThat(fieldsOf("HighScoreRequest")).containsExactly("add", "iframe", "id", "ifVersion");
    assertThat(fieldsOf("HighScoreReply")).contains("result", "version", "changed");
    assertThat(fieldsOf("HighScoreResult")).containsExactly("total");
    assertThat(fieldsOf("AllRequest")).doesNotContain("ifVersion", "hidden");
    assertThat(fieldsOf("AllReply")).contains("result").doesNotContain("version", "changed");
    assertThat(
            faults(
                "high-score",
                "/responses/200",
                Envelope.ok(null, "high-score", 1L << 50, true, json("'total':5"))))
        .isEmpty();
    assertThat(
            faults(
                "high-score",
                "/responses/200",
                Envelope.ok(null, "high-score", 1, true, json("'sum':5"))))
        .isNotEmpty();
  }

  @Test
  void anInterfaceBecomesOnePlainObjectForGenerators() {
    assertThat(SCHEMAS.at("/MovesRequest/type").asString()).isEqualTo("object");
    assertThat(fieldsOf("MovesRequest")).contains("op", "by", "player", "moves", "id");
    assertThat(SCHEMAS.at("/MovesRequest/properties/by/format").asString()).isEqualTo("int32");
  }

  @Test
  void namesAreIdentifiersAndNoneIsUsedTwice() {
    List<String> operations = DOCUMENT.findValuesAsString("operationId");

    assertThat(operations).contains("highScore", "highScoreWithKey", "live2");
    assertThat(
            Stream.concat(operations.stream(), SCHEMAS.propertyNames().stream())
                .map(name -> name.toLowerCase(Locale.ROOT)))
        .allMatch(name -> name.matches("[a-z]\\w*"))
        .doesNotHaveDuplicates();
    assertThat(DOCUMENT.findValuesAsString("$ref"))
        .allMatch(to -> DOCUMENT.at(to.substring(1)).isObject());
    assertThat(new OpenAPIV3Parser().readContents(new String(TEXT, UTF_8)).getMessages()).isEmpty();
  }

  @Test
  void theOtherPuzzlesAreDescribedAsWithoutThem() {
    for (String part : List.of("/paths", "/components/schemas")) {
      JsonNode alone = Described.DOCUMENT.at(part);
      var among = (ObjectNode) DOCUMENT.at(part).deepCopy();
      assertThat((Object) among.retain(alone.propertyNames())).isEqualTo(alone);
    }
  }

  private static ServedPuzzle served(BoundPuzzle puzzle) {
    return new ServedPuzzle(
        puzzle.name(),
        puzzle.isKeyed(),
        puzzle.requestFields(),
        new ServedPuzzle.Records(puzzle.mapper(), puzzle.requestType(), puzzle.resultType()));
  }

  private static BoundPuzzle own(String name) {
    return OWN.stream().filter(puzzle -> puzzle.name().equals(name)).findAny().orElseThrow();
  }

  private static byte[] json(String fields) {
    return ("{" + fields.replace('\'', '"') + "}").getBytes(UTF_8);
  }

  private static List<String> fieldsOf(String model) {
    return List.copyOf(SCHEMAS.path(model).path("properties").propertyNames());
  }

  private static List<String> faults(String puzzle, String message, byte[] body) {
    JsonNode operation = DOCUMENT.get("paths").get("/v1/" + puzzle).get("post");
    return Described.faults(DOCUMENT, operation.at(message), JsonMapper.shared().readTree(body));
  }
}
