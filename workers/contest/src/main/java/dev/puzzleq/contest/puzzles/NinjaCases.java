package dev.puzzleq.contest.puzzles;

import static java.util.stream.Collectors.joining;

import dev.puzzleq.contest.solve.Contest.Case;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Halls up to n = 250, with up to 500 guards. */
final class NinjaCases {
  private static final String FACINGS = "LBRF";

  private NinjaCases() {}

  static List<Case> all(Random random) {
    String blocked = hall(1, "1 1 F");
    return List.of(
        of("sample", hall(6, "1 1 F,1 5 L,1 7 R,5 5 B,7 1 R,7 5 R,11 3 L,11 7 R,11 9 R,11 11 B")),
        of("smallest", blocked, hall(2, "1 1 L"), hall(2, "1 1 R,3 3 L"), hall(1, "1 1 L")),
        of(
            "must-wait",
            hall(3, "1 3 F,3 5 L,5 1 B"),
            blocked,
            hall(3, "1 3 L,3 1 F,5 5 R"),
            hall(3, "1 5 B,3 1 F,5 3 R")),
        of(
            "must-turn-back",
            hall(4, "1 3 L,3 3 L,3 5 L,3 7 R,5 7 B,7 1 R,7 3 R"),
            hall(5, "1 1 F,1 3 B,3 1 F,3 5 F,5 1 R,7 1 B,9 1 L,9 7 B,9 9 L"),
            blocked,
            hall(6, "1 3 L,1 7 F,3 1 R,5 5 R,5 11 R,9 1 L,9 7 B,9 9 L,11 9 F")),
        of(
            "small-halls",
            IntStream.range(0, 20)
                .mapToObj(i -> scattered(4 + i / 3, 6 + i, new LinkedHashMap<>(), random))
                .toArray(String[]::new)),
        of("full-size", scattered(250, 500, new LinkedHashMap<>(), random)),
        of("no-way-out", scattered(250, 100, lastRowWatched(250), random)));
  }

  /** At each end of the row, one of four guards always looks along it. A search must try it all. */
  private static Map<String, Character> lastRowWatched(int n) {
    int last = 2 * n - 1;
    Map<String, Character> guards = new LinkedHashMap<>();
    for (int i = 0; i < FACINGS.length(); i++) {
      guards.put(last + " " + (1 + 2 * i), FACINGS.charAt(i));
      guards.put(last + " " + (last - 2 * i), FACINGS.charAt(i));
    }
    return guards;
  }

  /** Adds guards on free squares until there are so many. */
  private static String scattered(int n, int count, Map<String, Character> guards, Random random) {
    while (guards.size() < count) {
      String square = (1 + 2 * random.nextInt(n)) + " " + (1 + 2 * random.nextInt(n));
      guards.putIfAbsent(square, FACINGS.charAt(random.nextInt(FACINGS.length())));
    }
    return hall(
        n,
        guards.entrySet().stream()
            .map(it -> it.getKey() + " " + it.getValue())
            .collect(joining(",")));
  }

  private static String hall(int n, String guards) {
    return n + " " + guards.split(",", -1).length + "\n" + guards.replace(',', '\n');
  }

  private static Case of(String name, String... halls) {
    return Case.counted(name, List.of(halls));
  }
}
