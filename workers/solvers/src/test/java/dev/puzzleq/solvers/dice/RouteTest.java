package dev.puzzleq.solvers.dice;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static dev.puzzleq.solvers.Violations.assertOverLimit;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouteTest {
  @Property(seed = "1")
  void agreesWithRollingOneFaceAtATime(@ForAll("symbols") List<String> symbols) {
    Route route = Route.parse(String.join("", symbols));
    assertThat(route.roll()).isEqualTo(rollSlowly(symbols));
    assertThat(Route.parse(route.text()).legs()).isEqualTo(route.legs());
  }

  @Test
  void aSignSetsTheDirectionOfEveryLaterLeg() {
    assertThat(Route.parse("007x –-2 Y 0X X +y.").legs())
        .containsExactly(new Leg(7, 0), new Leg(0, -2), new Leg(-1, 0), new Leg(0, 1));
  }

  @Test
  void theLargestCountsCarryTheDieBeyondThirtyTwoBits() {
    assertThat(Route.parse("999999999X".repeat(10_000)).roll())
        .isEqualTo(new Landing(9_999_999_990_000L, 0, 1));
  }

  @ParameterizedTest
  @CsvSource({"3-X, 2", "X5., 3", "X5, 3", "XZ, 2", "1 2X, 2", "X.Y, 3", "X.., 3"})
  void aFaultNamesItsPosition(String route, int position) {
    assertThat(assertInvalid("route", () -> Route.parse(route)))
        .hasMessageStartingWith("at position " + position + ",");
  }

  @Test
  void aLongRouteOrALargeCountIsOverTheLimit() {
    assertOverLimit("route", () -> Route.parse("X".repeat(100_001)));
    assertOverLimit("route", () -> Route.parse("1000000000X"));
    assertOverLimit("route", () -> Route.parse("9".repeat(50) + "X"));
  }

  @Provide
  Arbitrary<List<String>> symbols() {
    Arbitrary<String> counted =
        Arbitraries.integers().between(0, 30).flatMap(n -> Arbitraries.of(n + "X", n + "Y"));
    return Arbitraries.oneOf(counted, Arbitraries.of("X", "Y", "+", "-")).list().ofMaxSize(40);
  }

  private static Landing rollSlowly(List<String> symbols) {
    int[] faces = {1, 2, 3, 6, 5, 4}; // top, south, west, bottom, north, east
    long[] position = new long[2];
    int sign = 1;
    for (String symbol : symbols) {
      if (symbol.equals("+") || symbol.equals("-")) {
        sign = Integer.parseInt(symbol + "1");
        continue;
      }
      String digits = symbol.substring(0, symbol.length() - 1);
      boolean alongX = symbol.endsWith("X");
      int rising = (alongX ? 2 : 1) + (sign > 0 ? 0 : 3);
      int sinking = (rising + 3) % 6;
      for (int i = digits.isEmpty() ? 1 : Integer.parseInt(digits); i > 0; i--) {
        int top = faces[0];
        faces[0] = faces[rising];
        faces[rising] = faces[3];
        faces[3] = faces[sinking];
        faces[sinking] = top;
        position[alongX ? 0 : 1] += sign;
      }
    }
    return new Landing(position[0], position[1], faces[0]);
  }
}
