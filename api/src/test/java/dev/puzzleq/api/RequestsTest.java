package dev.puzzleq.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.puzzleq.api.testing.PuzzleTester;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestsTest {
  enum Side {
    LEFT,
    RIGHT
  }

  record Player(String name, @JsonProperty("years") int age, List<String> tags) {
    Player {
      if (name.isEmpty()) {
        throw Rejection.invalid("name", "must not be empty");
      } else if (age < 0) {
        throw new IllegalArgumentException("an age is not negative");
      }
    }

    public boolean isAdult() {
      return age >= 18;
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "op")
  sealed interface Move {
    record Step(int by) implements Move {}

    record Pass() implements Move {}
  }

  @SuppressWarnings("ArrayRecordComponent") // compared as JSON
  record All(
      long count,
      @Nullable Byte small,
      Optional<Double> share,
      OptionalInt limit,
      @Nullable BigDecimal price,
      @Nullable Boolean on,
      @Nullable Side side,
      int @Nullable [] cells,
      @Nullable List<Player> players,
      @Nullable Map<String, Long> scores,
      @Nullable Instant at,
      @Nullable Move move) {}

  abstract static class Echo<T> implements StatelessPuzzle<T, T> {
    @Override
    public String name() {
      return "echo";
    }

    @Override
    public T handle(T request) {
      return request;
    }
  }

  private static final PuzzleTester<All, All> ECHO = PuzzleTester.of(new Echo<All>() {});

  private static String echo(String fields) {
    return ECHO.sendJson(null, "{" + fields.replace('\'', '"') + "}").replace('"', '\'');
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'count':10.0                                | 'count':10
          'count':1e1,'unknown':[1],'id':7            | 'count':10
          'count':'10','share':null,'on':null         | 'count':10
          'count':-9223372036854775808                | 'count':-9223372036854775808
          'count':1,'share':0.1,'limit':3             | 'count':1,'share':0.1,'limit':3
          'count':1,'price':5.00,'side':'left'        | 'count':1,'price':5.00,'side':'LEFT'
          'count':1,'cells':[1,2.0,'3']               | 'count':1,'cells':[1,2,3]
          'count':1,'move':{'by':2,'op':'step'}       | 'count':1,'move':{'op':'Step','by':2}
          'count':1,'at':'2030-01-31T12:00:00Z'       | 'count':1,'at':'2030-01-31T12:00:00Z'
          'count':1,'players':[{'name':'é😀','years':3,'tags':null}] | 'count':1,'players':[{'name':'é😀','years':3,'tags':[]}]
          """)
  void looseSpellingsAreReadAsMeant(String sent, String read) {
    assertThat(echo(sent)).isEqualTo("{" + read + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'cont':1                            | count    | is missing; it must be an integer that fits 64 bits (the fields there are 'cont')
          'count':null                        | count    | is null; it must be an integer
          'count':1.5                         | count    | is 1.5; it must be an integer
          'count':9223372036854775808         | count    | fits 64 bits
          'count':1e999999999                 | count    | fits 64 bits
          'count':''                          | count    | must be an integer
          'count':true                        | count    | is true
          'count':[1]                         | count    | is an array
          'count':1,'small':200               | small    | from -128 to 127
          'count':1,'share':1e999             | share    | a finite number
          'count':1,'share':'NaN'             | share    | a finite number
          'count':1,'limit':1.5               | limit    | is 1.5
          'count':1,'price':1e99999           | price    | up to 1000 digits
          'count':1,'on':1                    | on       | true or false
          'count':1,'on':'true'               | on       | true or false
          'count':1,'side':0                  | side     | one of "LEFT", "RIGHT"
          'count':1,'cells':[1,2.5]           | cells[1] | is 2.5
          'count':1,'cells':[null]            | cells[0] | is null
          'count':1,'scores':{'ann':null}     | scores.ann | is null
          'count':1,'players':[null]          | players[0] | is null
          'count':1,'players':{}              | players  | must be an array
          'count':1,'at':'noon'               | at       | a valid Instant
          'count':1,'move':{'op':'jump'}      | move.op  | one of "Step", "Pass"
          'count':1,'move':{'op':'step'}      | move.by  | is missing
          'count':1,'players':[{'name':5,'years':1,'tags':[]}]    | players[0].name  | must be a string
          'count':1,'players':[{'name':null,'years':1,'tags':[]}] | players[0].name  | is null
          'count':1,'players':[{'name':'a','tags':[]}]            | players[0].years | is missing
          'count':1,'players':[{'name':'a','years':1}]            | players[0].tags  | is missing
          'count':1,'players':[{'name':'','years':1,'tags':[]}]   | players[0].name  | must not be empty
          'count':1,'players':[{'name':'a','years':-1,'tags':[]}] | players[0]       | an age is not negative
          """)
  void aFieldThatDoesNotFitIsNamed(String sent, String field, String fault) {
    Rejection rejection = catchThrowableOfType(Rejection.class, () -> echo(sent));
    assertThat(rejection).hasMessageStartingWith(field + " ").hasMessageContaining(fault);
    assertThat(rejection.code()).isEqualTo("INVALID_REQUEST");
    assertThat(rejection.field()).contains(field);
  }

  @Test
  void aRequestMayBeOneOfSeveralRecords() {
    var moves = PuzzleTester.of(new Echo<Move>() {});
    assertThat(moves.send(new Move.Step(2))).isEqualTo(new Move.Step(2));
    assertThat(moves.send(new Move.Pass())).isEqualTo(new Move.Pass());
    assertThat(catchThrowableOfType(Rejection.class, () -> moves.sendJson(null, "{}")).field())
        .contains("op");
  }
}
