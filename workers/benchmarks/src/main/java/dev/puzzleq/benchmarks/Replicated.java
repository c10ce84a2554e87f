package dev.puzzleq.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/** Idle round trips on three stock brokers that hold every record three times. */
final class Replicated {
  private static final int NODES = 3;
  private static final int JOBS = 200_000;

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
    try (Child worker = bench.worker("--replication-factor=" + NODES)) {
      worker.awaitReady();
      var probes = new LinkedHashMap<String, Probe>();
      probes.put("dice", new Probe(bench, Bench.TOPICS, new Workload.Rolls()));
      probes.put("wallgrid", new Probe(bench, Bench.TOPICS, Workload.Grids.removesOnly(JOBS)));
      Probe.warmUp(probes.values());
      for (int round = 0; round < Figures.ROUNDS; round++) {
        probes.forEach((label, probe) -> Latency.add(figures, label, probe.idle(Latency.IDLE)));
      }
      probes.values().forEach(Probe::close);
    }
    figures.print("Idle round trip on three brokers, ms");
    figures.printRatio("wallgrid, p50", "dice, p50");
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
