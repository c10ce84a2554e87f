package dev.puzzleq.solvers.ninja;

import static dev.puzzleq.solvers.Violations.assertInvalid;
import static dev.puzzleq.solvers.Violations.assertOverLimit;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class HallTest {
  @Property(seed = "1", tries = 3_000)
  void aSmallHallIsCrossedAsEarlyAsInASimulation(
      @ForAll @IntRange(min = 1, max = 13) int n, @ForAll Random random) {
    crossAndCompare(randomHall(n, random));
  }

  @Test
  void theEarliestRouteMayWaitInsideAndStepTowardsTheFront() {
    List<Guard> guards =
        List.of(
            new Guard(1, 1, Facing.FRONT),
            new Guard(1, 3, Facing.RIGHT),
            new Guard(5, 5, Facing.FRONT));
    assertThat(crossAndCompare(new Hall(3, guards)).orElseThrow().moves())
        .containsPattern("B.*W")
        .contains("F");
  }

  @Property(seed = "2", tries = 100)
  void aHallOfManyTilesIsCrossedAsEarlyAsInASimulation(
      @ForAll @IntRange(min = 28, max = 68) int n, @ForAll Random random) {
    crossAndCompare(randomHall(n, random));
  }

  @Test
  void theLargestEmptyHallIsCrossedInAStraightLine() {
    Crossing crossing = new Hall(1_000, List.of()).cross().orElseThrow();
    assertThat(crossing.moves()).isEqualTo("B".repeat(2_000));
    assertThat(crossing.seconds()).isEqualTo(4_000);
  }

  @Test
  void aMisplacedGuardIsNamedByHisIndex() {
    Guard first = new Guard(1, 1, Facing.LEFT);
    assertInvalid("guards[1].row", () -> new Hall(3, List.of(first, new Guard(2, 1, Facing.BACK))));
    assertInvalid("guards[0].column", () -> new Hall(3, List.of(new Guard(1, 7, Facing.BACK))));
    assertInvalid("guards[0].row", () -> new Hall(3, List.of(new Guard(-1, 1, Facing.BACK))));
    assertInvalid("guards[1]", () -> new Hall(3, List.of(first, first)));
  }

  @Test
  void theSizeAndTheNumberOfGuardsAreLimited() {
    List<Guard> crowd = Collections.nCopies(10_001, new Guard(1, 1, Facing.LEFT));
    assertInvalid("n", () -> new Hall(0, List.of()));
    assertOverLimit("n", () -> new Hall(1_001, List.of()));
    assertOverLimit("guards", () -> new Hall(1_000, crowd));
  }

  private static Optional<Crossing> crossAndCompare(Hall hall) {
    SimulatedHall simulation = new SimulatedHall(hall);
    Optional<Crossing> crossing = hall.cross();
    assertThat(crossing.map(Crossing::seconds).orElse(-1))
        .isEqualTo(simulation.earliestSecond().orElse(-1));
    crossing.ifPresent(route -> assertThat(route).matches(simulation::isCrossedBy));
    return crossing;
  }

  /** Up to two guards a row, the range in which halls go from easy through winding to closed. */
  static Hall randomHall(int n, Random random) {
    List<Facing> facings = List.of(Facing.values());
    List<Guard> guards =
        random
            .ints(random.nextInt(2 * n + 1), 0, n * n)
            .distinct()
            .mapToObj(
                post ->
                    new Guard(post / n * 2 + 1, post % n * 2 + 1, facings.get(random.nextInt(4))))
            .toList();
    return new Hall(n, guards);
  }
}
