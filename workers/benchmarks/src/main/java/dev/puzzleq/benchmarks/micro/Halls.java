package dev.puzzleq.benchmarks.micro;

import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.handlers.ninja.NinjaHandler;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Halls of contest size: n = 250 with up to 500 guards on random squares. */
public final class Halls {
  private Halls() {}

  /** Guards that face every way leave no route, as a rule. */
  static Ninja random(long seed) {
    return hall(new Random(seed), 500, 4);
  }

  /** The first from this seed on that can be crossed; its guards face one or two ways. */
  public static Ninja solvable(long seed) {
    var random = new Random(seed);
    return Stream.generate(() -> hall(random, 500, 1 + random.nextInt(2)))
        .filter(hall -> NinjaHandler.solve(hall).succeeds())
        .findFirst()
        .orElseThrow();
  }

  /** The first from this seed on whose earliest route turns back towards the front many times. */
  static Ninja winding(long seed) {
    var random = new Random(seed);
    return Stream.generate(() -> hall(random, 1 + random.nextInt(500), 4))
        .filter(
            hall ->
                NinjaHandler.solve(hall) instanceof Ninja.Succeeds route
                    && route.moves().chars().filter(move -> move == 'F').count() >= 50)
        .findFirst()
        .orElseThrow();
  }

  private static Ninja hall(Random random, int guards, int facings) {
    return new Ninja(
        250,
        random
            .ints(0, 250 * 250)
            .distinct()
            .limit(guards)
            .mapToObj(
                square ->
                    new Ninja.Guard(
                        1 + square / 250 * 2,
                        1 + square % 250 * 2,
                        List.of(Ninja.Facing.values()).get(random.nextInt(facings))))
            .toList());
  }
}
