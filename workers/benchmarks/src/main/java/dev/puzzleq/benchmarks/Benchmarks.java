package dev.puzzleq.benchmarks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;

/** Runs the benchmarks that the arguments name, or all, and prints their figures. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) {
    var all = new LinkedHashMap<String, Consumer<Bench>>();
    all.put("stateless", Throughput::stateless);
    all.put("wallgrid", Throughput::wallgrid);
    all.put("tally", Throughput::tally);
    if (Bench.BASELINE_JAR != null) {
      all.put("stateless-baseline", Throughput::statelessBesideBaseline);
      all.put("wallgrid-baseline", Throughput::wallgridBesideBaseline);
      all.put("slow-baseline", SlowJobs::besideBaseline);
      all.put("start-baseline", unused -> Starts.run());
    }
    all.put("idempotency", Throughput::idempotency);
    all.put("latency", Latency::sideBySide);
    all.put("http", HttpCalls::run);
    all.put("followers", Followers::run);
    all.put("isolation", Latency::besideNinja);
    all.put("replicated", unused -> Replicated.run());
    all.put("restore", Restoring::run);
    all.put("recovery", Recovery::run);
    all.put("join", Joins::run);
    all.put("idle", Idle::run);
    all.put("micro", unused -> Micro.run());
    List<String> names = List.of(arguments);
    if (!all.keySet().containsAll(names)) {
      refuse(
          "The benchmarks are "
              + String.join(", ", all.keySet())
              + ". With -Dbaseline.jar there are also stateless-baseline, wallgrid-baseline, slow-baseline and start-baseline.");
    }
    for (String jar : new String[] {Bench.WORKER_JAR, Bench.BASELINE_JAR}) {
      if (jar != null && !Files.isRegularFile(Path.of(jar))) {
        refuse("There is no jar at " + Path.of(jar).toAbsolutePath() + ".");
      }
    }
    Runtime.getRuntime().addShutdownHook(new Thread(Child::stopAll));
    try (var bench = Bench.onOneBroker()) {
      for (String name : names.isEmpty() ? all.keySet() : names) {
        long start = System.nanoTime();
        requireNonNull(all.get(name)).accept(bench);
        bench.reset();
        System.err.printf("%s took %.0f s%n", name, Bench.secondsSince(start));
      }
    }
  }

  private static void refuse(String reason) {
    System.err.println(reason);
    System.exit(2);
  }
}
