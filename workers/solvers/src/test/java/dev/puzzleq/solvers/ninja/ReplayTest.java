package dev.puzzleq.solvers.ninja;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static dev.puzzleq.solvers.Violations.assertOverLimit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.solvers.Text;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
  @Property(seed = "1", tries = 1_000)
  void theSolversOwnRouteIsCorrectAndEarliest(
      @ForAll @IntRange(min = 1, max = 20) int n, @ForAll Random random) {
    Hall hall = HallTest.randomHall(n, random);

    hall.cross()
        .ifPresent(
            route ->
                assertThat(hall.check(route))
                    .isEqualTo(new RouteVerdict.Crossed(route.seconds(), route.seconds())));
  }

  @Property(seed = "2", tries = 5_000)
  void aDamagedRouteFailsWhereItDoesInASimulation(
      @ForAll @IntRange(min = 1, max = 9) int n, @ForAll Random random) {
    Hall hall = HallTest.randomHall(n, random);
    Crossing route = damaged(hall.cross().orElse(new Crossing(1, "B".repeat(2 * n))), random);
    var simulation = new SimulatedHall(hall);
    OptionalInt faultyMove = simulation.faultyMove(route);

    RouteVerdict verdict = hall.check(route);

    if (verdict instanceof RouteVerdict.Fault fault) {
      assertThat(faultyMove).hasValue(fault.move());
      if (fault.message().startsWith("seen")) {
        List<Guard> named =
            hall.guards().stream()
                .filter(
                    it -> fault.message().endsWith("row " + it.row() + ", column " + it.column()))
                .toList();
        assertThat(new SimulatedHall(new Hall(n, named)).faultyMove(route)).hasValue(fault.move());
      }
    } else {
      assertThat(faultyMove).isEmpty();
      int earliest = simulation.earliestSecond().orElseThrow();
      assertThat(verdict).isEqualTo(new RouteVerdict.Crossed(route.seconds(), earliest));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | BBBB    | 0 | the entry is 2; it must be an odd column from 1 to 3
          3 | WWWBBBB | 5 | seen by the guard at row 1, column 1
          3 | L       | 1 | steps sideways behind a curtain
          3 | BBBBL   | 5 | steps sideways behind a curtain
          3 | BR      | 2 | walks into the wall from row 1, column 3
          3 | BBBBB   | 5 | walks into the wall from row 4, column 3
          3 | bbl     | 3 | walks into the pillar at row 2, column 2
          3 | BU      | 2 | "U" is not a move; use B, F, L, R or W
          3 | BBB     | 4 | stops at row 3, column 3, short of the curtain in row 4
          """)
  void aFaultSaysWhatHappened(int entry, String moves, int move, String message) {
    var hall = new Hall(2, List.of(new Guard(1, 1, Facing.LEFT)));

    assertThat(hall.check(new Crossing(entry, moves)))
        .isEqualTo(new RouteVerdict.Fault(move, message));
  }

  @Test
  void aRouteIsReadFromText() {
    assertThat(NinjaText.readRoute(Text.of("3\r\nBB W\tB\r\nB\r\n")))
        .isEqualTo(new Crossing(3, "BBWBB"));
    assertInvalid("input", () -> NinjaText.readRoute(Text.of("BBBB")));
    assertOverLimit("input", () -> NinjaText.readRoute(Text.of("1 " + "W".repeat(1_000_001))));
  }

  private static Crossing damaged(Crossing route, Random random) {
    var moves = new StringBuilder(route.moves());
    for (int edits = random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(moves.length() + 1);
      List<String> patches = List.of("", "B", "F", "L", "R", "W", "FB", "WWWWWWWW");
      moves.replace(at, at + random.nextInt(2), patches.get(random.nextInt(patches.size())));
    }
    int shift = random.nextInt(5) == 0 ? random.nextInt(-3, 4) : 0;
    return new Crossing(route.entry() + shift, moves.toString());
  }
}
