package dev.puzzleq.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
    return middle(rounds.getOrDefault(name, List.of(Double.NaN)));
  }

  static double middle(List<Double> values) {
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

  void printRatio(String one, String other) {
    System.out.printf("  %s / %s = %.2f%n", one, other, median(one) / median(other));
  }
}
