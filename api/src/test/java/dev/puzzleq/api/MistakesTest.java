package dev.puzzleq.api;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.puzzleq.api.RequestsTest.Echo;
import dev.puzzleq.api.testing.PuzzleTester;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class MistakesTest {
  record Plain(int n) {}

  sealed interface Untagged {
    record Only() implements Untagged {}
  }

  abstract static class Keyed<Q, R> implements KeyedPuzzle<Q, R> {
    @Override
    public String name() {
      return "keyed";
    }

    @Override
    public R handle(Q request, State state) {
      return null;
    }
  }

  private static void assertRefused(StatelessPuzzle<?, ?> puzzle, String why) {
    assertThatThrownBy(() -> PuzzleTester.of(puzzle))
        .hasMessageStartingWith(puzzle.getClass().getName())
        .hasMessageContaining(why);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(
      strings = {
        "",
        "Tally",
        "a.b",
        "a_b",
        "a b",
        "-a",
        "a-",
        "1a",
        "replies",
        "tx",
        "dead-letters",
        "ninja-slow",
        "a2345678901234567890123456789012345678901"
      })
  void aNameThatTopicsCannotHaveIsRefused(String name) {
    assertRefused(
        new Echo<Plain>() {
          @Override
          public String name() {
            return name;
          }
        },
        "cannot have the name");
  }

  @Test
  void aRecordThatCannotBeBoundIsRefused() {
    record Bits(List<BitSet> bits) {}
    record ByRecord(Map<Plain, String> cells) {}
    record Twice(@JsonProperty("a") int first, @JsonProperty("a") int second) {}
    assertRefused(new Echo<String>() {}, "is no record");
    assertRefused(new Echo<Bits>() {}, "Bits.bits holds a java.util.BitSet");
    assertRefused(new Echo<ByRecord>() {}, "ByRecord.cells has keys that are not text");
    assertRefused(new Echo<Untagged>() {}, "@JsonTypeInfo");
    assertRefused(new Echo<Twice>() {}, "cannot be bound");
  }

  @Test
  void aFieldWhoseNamePuzzleqUsesIsRefused() {
    record WithId(String id) {}
    record Renamed(@JsonProperty("key") String name) {}
    record Conditional(@JsonProperty("if_version") long wanted) {}
    record Swapped(long previous) {}
    assertRefused(new Echo<WithId>() {}, "has a field named id");
    assertRefused(new Echo<Renamed>() {}, "has a field named key");
    assertThatThrownBy(() -> PuzzleTester.of(new Keyed<Conditional, Plain>() {}))
        .hasMessageContaining("has a field named if_version");
    assertThatThrownBy(() -> PuzzleTester.of(new Keyed<Plain, Swapped>() {}))
        .hasMessageContaining("has a field named previous");
  }

  @Test
  void aResultThatIsNullOrTooLargeFailsItsJob() {
    record Text(String text) {}
    assertThatThrownBy(() -> PuzzleTester.of(new Keyed<Plain, Plain>() {}).send("k", new Plain(1)))
        .hasMessageContaining("returned null");
    assertThatThrownBy(
            () -> PuzzleTester.of(new Echo<Text>() {}).send(new Text("x".repeat(3 << 20))))
        .isInstanceOf(Rejection.class)
        .hasMessageContaining("return less");
  }
}
