package dev.puzzleq.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.puzzleq.api.testing.PuzzleTester;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class StateTest {
  record Go() {}

  record Done(boolean done) {}

  record Names(List<String> names) {}

  record Total(long total) {}

  record Text(String text) {}

  /** Does to the state whatever the test says. */
  static final class Scripted implements KeyedPuzzle<Go, Done> {
    Consumer<State> script;

    @Override
    public String name() {
      return "scripted";
    }

    @Override
    public Done handle(Go request, State state) {
      script.accept(state);
      return new Done(true);
    }
  }

  private final Scripted puzzle = new Scripted();
  private final PuzzleTester<Go, Done> tester = PuzzleTester.of(puzzle);

  private void run(Consumer<State> script) {
    puzzle.script = script;
    tester.send("k", new Go());
  }

  private void put(Object record) {
    run(state -> state.put(record));
  }

  @Test
  void whatAJobAlteredAndDidNotPutIsNotSeen() {
    var names = new ArrayList<>(List.of("ann"));
    run(
        state -> {
          state.put(new Names(names));
          names.add("after the put");
        });
    run(state -> state.get(Names.class).orElseThrow().names().add("never put"));
    assertThat(tester.state("k", Names.class)).contains(new Names(List.of("ann")));
  }

  @Test
  void aThrowUndoesThePutAndTheEvent() {
    put(new Total(1));
    assertThatThrownBy(
            () ->
                run(
                    state -> {
                      state.put(new Total(2));
                      throw Rejection.notFound("no such thing");
                    }))
        .hasMessage("no such thing");
    assertThat(tester.state("k", Total.class)).contains(new Total(1));
    assertThat(tester.events("k")).hasSize(1);
  }

  @Test
  void onlyAChangeHasAnEventWhichIsWhatWasPublishedOrElseTheResult() {
    run(State::delete);
    put(new Total(1));
    put(new Total(1));
    run(state -> state.publish(new Text("no change")));
    run(
        state -> {
          state.delete();
          state.publish(new Text(state.key()));
        });
    assertThat(tester.events("k")).containsExactly("{\"done\":true}", "{\"text\":\"k\"}");
    assertThat(tester.state("k", Total.class)).isEmpty();
  }

  @Test
  void anEventThatWouldBeLostOrClashIsRefused() {
    record Versioned(int version) {}
    assertThatThrownBy(() -> run(state -> state.publish(new Versioned(1))))
        .hasMessageContaining("Versioned has a field named version");
    assertThatThrownBy(() -> run(state -> List.of(new Go(), new Go()).forEach(state::publish)))
        .hasMessageContaining("a job has one event");
  }

  @Test
  void aClassThatWouldLoseOrMakeUpAFieldCanNeitherGetNorPut() {
    record Wider(long total, long bonus) {}
    put(new Wider(1, 2));
    assertThatThrownBy(() -> run(state -> state.get(Total.class)))
        .hasMessageContaining("Total cannot read this key's state")
        .hasMessageContaining("bonus is not a field");
    assertThatThrownBy(() -> put(new Total(3))).hasMessageContaining("bonus is not a field");
    assertThat(tester.state("k", Wider.class)).contains(new Wider(1, 2));

    run(
        state -> {
          state.delete();
          state.put(new Total(3));
        });
    assertThatThrownBy(() -> run(state -> state.get(Wider.class)))
        .hasMessageContaining("bonus is missing");
  }

  @Test
  void aFieldCanBeAddedRenamedAndDroppedOnPurpose() {
    @JsonIgnoreProperties("old")
    record Next(@JsonAlias("total") long sum, Optional<Long> bonus) {}
    tester.setState("k", "{\"total\":5,\"old\":1}");
    assertThat(tester.state("k", Next.class)).contains(new Next(5, Optional.empty()));
  }

  @Test
  void aRenamedFieldCanKeepItsStoredName() {
    record Next(@JsonProperty("total") long sum, @JsonIgnore Thread cache) {}
    put(new Total(5));
    run(state -> state.put(new Next(state.get(Next.class).orElseThrow().sum() + 1, null)));
    assertThat(tester.state("k", Total.class)).contains(new Total(6));
  }

  @Test
  void theOldClassReadsTheNewOneUntilTheAddedFieldIsSet() {
    record Next(long total, Optional<Long> bonus, @Nullable String note) {}
    put(new Next(5, Optional.empty(), null));
    assertThat(tester.state("k", Total.class)).contains(new Total(5));
  }

  @Test
  void stateThatCouldNotBeReadBackIsNotStored() {
    record Share(double share) {}
    assertThatThrownBy(() -> put(new Text(null))).hasMessageContaining("text is missing");
    assertThatThrownBy(() -> put(new Share(Double.NaN))).hasMessageContaining("a finite number");
    assertThatThrownBy(() -> put(List.of(1))).hasMessageContaining("is no record");
    assertThat(tester.events("k")).isEmpty();
  }

  @Test
  void valuesComeBackAsTheyWerePut() {
    record Kept(
        Set<String> order, List<String> gaps, ZonedDateTime at, OffsetDateTime on, String s) {}
    var kept =
        new Kept(
            new LinkedHashSet<>(List.of("z", "a", "m")),
            Arrays.asList("x", null),
            ZonedDateTime.parse("2030-01-31T12:00+01:00[Europe/Warsaw]"),
            OffsetDateTime.parse("2030-01-31T12:00+05:30"),
            "half a pair: \ud83d, and one more \ud83d");
    put(kept);
    Kept read = tester.state("k", Kept.class).orElseThrow();
    assertThat(read).isEqualTo(kept);
    assertThat(read.order()).containsExactly("z", "a", "m");
  }

  @Test
  void largeStateIsReadByTheSameRules() {
    String text = "é".repeat(5000);
    put(new Text(text));
    assertThat(tester.state("k", Text.class)).contains(new Text(text));
    tester.setState("k", "{\"text\":\"%s\",\"more\":1}".formatted(text));
    assertThatThrownBy(() -> put(new Text(""))).hasMessageContaining("more is not a field");
  }

  @Test
  void aResultThatWasPutAndThenAlteredIsAnsweredAsItIsNow() {
    var growing =
        PuzzleTester.of(
            new MistakesTest.Keyed<Go, Names>() {
              @Override
              public Names handle(Go request, State state) {
                var names = new Names(new ArrayList<>());
                state.put(names);
                names.names().add("late");
                return names;
              }
            });
    assertThat(growing.send("k", new Go()).names()).containsExactly("late");
    assertThat(growing.state("k", Names.class)).contains(new Names(List.of()));
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "phase")
  sealed interface Game {
    record Open(int turn) implements Game {}

    record Over(String winner) implements Game {}
  }

  @Test
  void oneRecordOfAnInterfaceMayFollowAnother() {
    put(new Game.Open(1));
    run(state -> state.get(Game.class).ifPresent(open -> state.put(new Game.Over("ann"))));
    assertThat(tester.state("k", Game.class)).contains(new Game.Over("ann"));
  }

  @Test
  void stateIsSmallEnoughToBeRestoredEvenWhenEscaped() {
    int room = State.MAX_BYTES - "{'text':''}".length();
    put(new Text("x".repeat(room)));
    for (String text : List.of("x".repeat(room + 1), "\u007f".repeat(room / 5))) {
      assertThatThrownBy(() -> put(new Text(text)))
          .isInstanceOfSatisfying(
              Rejection.class, it -> assertThat(it.code()).isEqualTo("LIMIT_EXCEEDED"));
    }
  }

  record Link(@Nullable Link next) {
    static Link chain(int depth) {
      return new Link(depth == 1 ? null : chain(depth - 1));
    }
  }

  @Test
  void stateIsShallowEnoughToBeRestored() {
    put(Link.chain(31));
    assertThatThrownBy(() -> put(Link.chain(32))).hasMessageContaining("nests over 31 deep");
  }
}
