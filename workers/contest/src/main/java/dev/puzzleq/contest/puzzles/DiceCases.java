package dev.puzzleq.contest.puzzles;

import dev.puzzleq.contest.solve.Contest.Case;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Up to 50 routes of 1,000 characters, with counts of up to seven digits. */
final class DiceCases {
  private DiceCases() {}

  static List<Case> all(Random random) {
    Supplier<String> roll = () -> random.nextBoolean() ? "X" : "Y";
    Supplier<String> sign = () -> List.of("", "", "+", "-").get(random.nextInt(4));
    return List.of(
        of("sample", "5X3Y-2X+3Y-5X4Y+X."),
        of("single-rolls", "X.", "Y.", "-X.", "-Y.", "XY.", "YX.", "4X.", "10Y.", "X-X."),
        of("signs", "-X-X.", "--Y.", "-2X-3Y-X.", "+X+Y.", "-+X.", "+-Y.", "-XY+XY.", "X-."),
        routes("short-routes", 30, () -> sign.get() + (1 + random.nextInt(12)) + roll.get()),
        routes("long-routes", 1_000, () -> sign.get() + roll.get()),
        of("largest-counts", "9999999X.", "-9999999Y.", "9999999X".repeat(124) + "999999X."),
        routes(
            "full-size",
            1_000,
            () -> sign.get() + (1_000_000 + random.nextInt(9_000_000)) + roll.get()));
  }

  private static Case routes(String name, int length, Supplier<String> legs) {
    return of(name, Stream.generate(() -> route(length, legs)).limit(50).toArray(String[]::new));
  }

  private static String route(int length, Supplier<String> legs) {
    var route = new StringBuilder();
    for (String leg = legs.get(); route.length() + leg.length() < length; leg = legs.get()) {
      route.append(leg);
    }
    return route + ".";
  }

  private static Case of(String name, String... routes) {
    return Case.counted(name, List.of(routes));
  }
}
