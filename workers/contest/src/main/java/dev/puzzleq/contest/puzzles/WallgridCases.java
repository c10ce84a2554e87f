package dev.puzzleq.contest.puzzles;

import dev.puzzleq.contest.solve.Contest.Case;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Grids up to n = 100 and 10,000 calls, which never touch the border. */
final class WallgridCases {
  private static final String COUNT = "count";

  private WallgridCases() {}

  static List<Case> all(Random random) {
    List<String> small = shuffledCells(10, random);
    List<String> large = shuffledCells(100, random);
    return List.of(
        of("sample", 6, Stream.of(remove(2, 3), remove(4, 3), COUNT, remove(3, 3), COUNT)),
        of("one-cell", 3, Stream.of(COUNT, remove(2, 2), COUNT)),
        of(
            "corners",
            100,
            counting(
                Stream.of(
                    remove(2, 2),
                    remove(99, 99),
                    remove(2, 99),
                    remove(99, 2),
                    remove(98, 98),
                    remove(98, 99)))),
        of(
            "removed-twice",
            6,
            counting(
                Stream.of(
                    remove(2, 2),
                    remove(2, 2),
                    remove(4, 2),
                    remove(3, 2),
                    remove(4, 2),
                    remove(5, 5),
                    remove(5, 5)))),
        of("loops", 10, counting(small.stream())),
        of(
            "repeats",
            30,
            counting(
                Stream.generate(() -> remove(2 + random.nextInt(28), 2 + random.nextInt(28)))
                    .limit(1_000))),
        of("many-counts", 100, counting(large.stream().limit(5_000))),
        of(
            "full-size",
            100,
            Stream.concat(large.stream().limit(9_208), counting(large.stream().skip(9_208)))));
  }

  private static List<String> shuffledCells(int n, Random random) {
    List<String> cells = new ArrayList<>();
    for (int x = 2; x < n; x++) {
      for (int y = 2; y < n; y++) {
        cells.add(random.nextInt(cells.size() + 1), remove(x, y));
      }
    }
    return cells;
  }

  private static Stream<String> counting(Stream<String> removals) {
    return removals.flatMap(removal -> Stream.of(removal, COUNT));
  }

  private static String remove(int x, int y) {
    return "remove " + x + " " + y;
  }

  private static Case of(String name, int n, Stream<String> calls) {
    return new Case(name, Stream.concat(Stream.of(String.valueOf(n)), calls));
  }
}
