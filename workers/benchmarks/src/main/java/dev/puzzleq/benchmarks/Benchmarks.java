package dev.puzzleq.benchmarks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs the benchmarks that the arguments name, or all, and prints their figures. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) {
    var all = new LinkedHashMap<String, Consumer<Bench>>();
    all.put("stateless", Throughput::stateless);
    all.put("wallgrid", Throughput::wallgrid);
    if (Bench.BASELINE_JAR != null) {
      all.put("stateless-baseline", Throughput::statelessBesideBaseline);
      all.put("wallgrid-baseline", Throughput::wallgridBesideBaseline);
      all.put("start-baseline", unused -> Starts.run());
    }
    all.put("idempotency", Throughput::idempotency);
    all.put("latency", Latency::sideBySide);
    all.put("http", HttpCalls::run);
    all.put("isolation", Latency::besideNinja);
    all.put("replicated", unused -> Replicated.run());
    all.put("large-grids", LargeGrids::run);
    all.put("backlog", Backlog::run);
    all.put("restore", Restoring::run);
    all.put("recovery", Recovery::run);
    all.putAll(waits());
    all.put("checks", unused -> Checks.run());
    all.put("micro", unused -> Micro.run());
    var names = new ArrayList<String>();
    for (String argument : arguments) {
      names.addAll(argument.equals("waits") ? waits().keySet() : List.of(argument));
    }
    if (!all.keySet().containsAll(names)) {
      refuse(
          "The benchmarks are "
              + String.join(", ", all.keySet())
              + ". The name waits stands for those from slow-neighbour to half-sent."
              + " With -Dbaseline.jar there are also stateless-baseline, wallgrid-baseline and start-baseline.");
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

  /** How long callers wait, and whether they are answered, while something goes wrong. */
  private static Map<String, Consumer<Bench>> waits() {
    var waits = new LinkedHashMap<String, Consumer<Bench>>();
    waits.put("slow-neighbour", Scene.of(Neighbours::slowTexts));
    waits.put("missing-topics", Scene.of(Neighbours::missingReplyTopics));
    waits.put("deleted-topic", Scene.of(Neighbours::deletedReplyTopic));
    waits.put("frozen-broker", Scene.of(SlowBroker::frozen));
    waits.put("quota", Scene.of(SlowBroker::throttled));
    waits.put("sigterm", Scene.of(Departures::sigterm));
    waits.put("kill", Scene.of(Departures::kill));
    waits.put("join", Scene.of(Rebalances::fewGrids));
    waits.put("million-grids", Scene.of(Rebalances::millionGrids));
    waits.put("half-sent", HalfSent::run);
    return waits;
  }

  private static void refuse(String reason) {
    System.err.println(reason);
    System.exit(2);
  }
}
