package dev.puzzleq.handlers.typed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.api.State;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StateClassesTest {
  record First() {}

  record Second() {}

  static class Direct {
    Object handle(State state) {
      return Optional.of(String.class.getName()).flatMap(unused -> state.get(First.class));
    }
  }

  static final class Helper {
    static Object load(State state) {
      return state.get(Second.class);
    }
  }

  static final class Indirect extends Direct {
    Object more(State state) {
      return Helper.load(state);
    }
  }

  static final class Choosing extends Direct {
    Object more(State state, boolean first) {
      return state.get((Class<?>) (first ? String.class : Second.class));
    }
  }

  static final class Generic extends Direct {
    Object more(State state, Class<?> type) {
      return state.get(type);
    }
  }

  @Test
  void itFollowsTheStateIntoLambdasSuperclassesAndHelpers() {
    assertThat(StateClasses.of(Direct.class)).containsExactly(First.class);
    assertThat(StateClasses.of(Indirect.class))
        .containsExactlyInAnyOrder(First.class, Second.class);
  }

  @Test
  void itNamesNoClassUnlessItKnowsThemAll() {
    assertThat(StateClasses.of(Choosing.class)).isEmpty();
    assertThat(StateClasses.of(Generic.class)).isEmpty();
  }
}
