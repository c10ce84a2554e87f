package dev.puzzleq.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The rounds' results, by what was measured. */
final class Figures {
  static final int ROUNDS = Integer.getInteger("rounds", 3);

  private final Map<String, List<Double>> rounds = new LinkedHashMap<>();

  void add(String name, double value) {
    rounds.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    System.err.printf("  %s: %,.2f%n", name, value);
  }

  Set<String> names() {
    return rounds.keySet();
  }

  double median(String name) {
    return middle(requireNonNull(rounds.get(name)));
  }

  private static double middle(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  void print(String title) {
    System.out.printf("%n%s: median (least to most)%n", title);
    rounds.forEach(
        (name, values) ->
            System.out.printf(
                "  %-52s %,12.1f  (%,.1f to %,.1f)%n",
                name, median(name), Collections.min(values), Collections.max(values)));
  }

  /** Round by round, since rounds that are close in time meet the same machine. */
  void printRatio(String one, String other) {
    List<Double> ones = requireNonNull(rounds.get(one));
    List<Double> others = requireNonNull(rounds.get(other));
    List<Double> ratios =
        IntStream.range(0, ones.size()).mapToObj(i -> ones.get(i) / others.get(i)).toList();
    System.out.printf(
        "  %s / %s = %.3f  (%.2f to %.2f)%n",
        one, other, middle(ratios), Collections.min(ratios), Collections.max(ratios));
  }
}
