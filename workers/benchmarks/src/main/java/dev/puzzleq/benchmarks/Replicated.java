package dev.puzzleq.benchmarks;

import dev.puzzleq.contracts.Dice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/**
 * Idle round trips on three stock brokers that hold every record three times. Builds take turns
 * call by call.
 */
final class Replicated {
  private static final int NODES = 3;
  private static final int JOBS = 200_000;
  private static final int CALLS = 200;
  private static final Duration PAUSE = Duration.ofMillis(20);

  private Replicated() {}

  static void run() {
    List<String> addresses = freeAddresses();
    var brokers = new ArrayList<Child>();
    try {
      Path data = Files.createTempDirectory(Bench.OUTPUT, "brokers");
      try {
        String cluster = Uuid.randomUuid().toString();
        List<String> controllers = freeAddresses();
        for (int node = 0; node < NODES; node++) {
          String settings = settings(data, node, addresses.get(node), controllers).toString();
          Child.java(
                  Bench.HEAP,
                  kafka.tools.StorageTool.class,
                  "format",
                  "-t",
                  cluster,
                  "-c",
                  settings)
              .awaitSuccess();
          brokers.add(Child.java(Bench.HEAP, kafka.Kafka.class, settings));
        }
        try (var bench = new Bench(brokers.get(0), String.join(",", addresses))) {
          measure(bench);
        }
      } finally {
        brokers.forEach(Child::kill);
        Utils.delete(data.toFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void measure(Bench bench) {
    bench.broker.await(
        () ->
            bench
                .admin
                .describeCluster()
                .nodes()
                .toCompletionStage()
                .handle((nodes, failure) -> failure == null && nodes.size() == NODES)
                .toCompletableFuture()
                .join());
    var figures = new Figures();
    var probes = new LinkedHashMap<Probe, String>();
    for (Engine build : Bench.builds()) {
      Entrant entrant = bench.enter(build.label, build, Dice.PUZZLE);
      entrant.child().awaitReady();
      probes.put(new Probe(bench, entrant.topics(), new Workload.Rolls()), build.label);
      probes.put(new Probe(bench, entrant.topics(), new Workload.Grids(JOBS, false)), build.label);
    }
    Probe.warmUp(probes.keySet());
    for (int round = 0; round < Figures.ROUNDS; round++) {
      var micros = new TreeMap<String, Histogram>();
      for (int call = 0; call < CALLS; call++) {
        probes.forEach(
            (probe, build) ->
                probe.once(
                    PAUSE,
                    micros.computeIfAbsent(
                        build + ", " + probe.nextKind(), unused -> new Histogram(3))));
      }
      micros.forEach((name, times) -> Latency.add(figures, name, times));
    }
    probes.keySet().forEach(Probe::close);
    bench.stopEntrants();
    figures.print("Idle round trip on three brokers, ms");
    figures.printRatio("puzzleq, wallgrid remove, p50", "puzzleq, dice, p50");
    if (Bench.BASELINE_JAR != null) {
      for (String kind : List.of("dice", "wallgrid count", "wallgrid remove")) {
        figures.printRatio("puzzleq, " + kind + ", p50", "baseline, " + kind + ", p50");
      }
    }
  }

  private static List<String> freeAddresses() {
    return Stream.generate(() -> "127.0.0.1:" + Endpoint.onFreePort().port()).limit(NODES).toList();
  }

  private static Path settings(Path data, int node, String address, List<String> controllers)
      throws IOException {
    String voters =
        IntStream.range(0, NODES)
            .mapToObj(id -> id + "@" + controllers.get(id))
            .collect(Collectors.joining(","));
    return Files.write(
        data.resolve(node + ".properties"),
        List.of(
            "process.roles=broker,controller",
            "node.id=" + node,
            "log.dirs=" + data.resolve("node-" + node),
            "controller.listener.names=CONTROLLER",
            "controller.quorum.voters=" + voters,
            "listeners=PLAINTEXT://" + address + ",CONTROLLER://" + controllers.get(node),
            "min.insync.replicas=2"));
  }
}
