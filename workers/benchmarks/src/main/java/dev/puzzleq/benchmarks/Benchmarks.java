package dev.puzzleq.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Runs the benchmarks that the arguments name, or all, and prints their figures. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] names) {
    var all = new LinkedHashMap<String, Consumer<Bench>>();
    all.put("stateless", Throughput::stateless);
    all.put("wallgrid", Throughput::wallgrid);
    all.put("latency", Latency::sideBySide);
    all.put("isolation", Latency::besideNinja);
    all.put("backlog", Backlog::run);
    all.put("restore", Restoring::run);
    all.put("recovery", Recovery::run);
    all.put("micro", unused -> Micro.run());
    if (!all.keySet().containsAll(List.of(names))) {
      System.err.println("The benchmarks are " + String.join(", ", all.keySet()) + ".");
      System.exit(2);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(Child::stopAll));
    try (var bench = new Bench()) {
      for (String name : names.length == 0 ? all.keySet() : List.of(names)) {
        requireNonNull(all.get(name)).accept(bench);
        bench.reset();
      }
    }
  }
}
