package dev.puzzleq.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.benchmarks.micro.Halls;
import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Ninja;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.producer.Producer;

/** Round trips, from the producer's send to a read-committed consumer's poll. */
final class Latency {
  static final Duration IDLE = Duration.ofSeconds(15);
  private static final Duration STEADY = Duration.ofSeconds(5);

  private Latency() {}

  static void sideBySide(Bench bench) {
    var figures = new Figures();
    var probes = new LinkedHashMap<String, Probe>();
    for (Engine engine : List.of(Engine.STREAMS_QUICK, Engine.PUZZLEQ, Engine.STREAMS_DEFAULT)) {
      Entrant entrant = bench.enter(engine.label, engine, Diagonals.PUZZLE);
      entrant.child().awaitReady();
      probes.put(engine.label, new Probe(bench, entrant.topics(), new Workload.OneValue()));
    }
    Probe.warmUp(probes.values());
    for (int round = 0; round < Figures.ROUNDS; round++) {
      probes.forEach((label, probe) -> add(figures, label + ", idle", probe.idle(IDLE)));
      probes.forEach(
          (label, probe) -> add(figures, label + ", at 1,000/s", probe.steady(1000, STEADY)));
    }
    probes.values().forEach(Probe::close);
    figures.print("Round trip, ms");
    for (String measure :
        List.of(", idle, p50", ", idle, p99", ", at 1,000/s, p50", ", at 1,000/s, p99")) {
      figures.printRatio(Engine.PUZZLEQ.label + measure, Engine.STREAMS_DEFAULT.label + measure);
      figures.printRatio(Engine.PUZZLEQ.label + measure, Engine.STREAMS_QUICK.label + measure);
    }
  }

  static void besideNinja(Bench bench) {
    var figures = new Figures();

    try (Child worker = bench.worker().awaitReady();
        var probe = new Probe(bench, Bench.TOPICS, new Workload.Rolls())) {
      queueHalls(bench, 3000);
      probe.warmUp();
      for (int round = 0; round < Figures.ROUNDS; round++) {
        worker.await(() -> hallsLeft(bench) == 0);
        add(figures, "idle", probe.idle(IDLE));
        queueHalls(bench, 20_000);
        add(figures, "beside ninja", probe.idle(IDLE));
        Bench.check(hallsLeft(bench) > 0, "the halls ran out");
      }
    }
    figures.print("Round trip of a dice job, ms");
    figures.printRatio("beside ninja, p99", "idle, p99");
  }

  private static void queueHalls(Bench bench, int count) {
    String hall = new String(JsonOut.bytes(Halls.solvable(1)), UTF_8);
    try (Producer<byte[], byte[]> producer = bench.producer(Map.of())) {
      IntStream.range(0, count)
          .forEach(
              i ->
                  Bench.send(
                      producer, Bench.TOPICS.requests(Ninja.PUZZLE), null, "hall-" + i, hall));
    }
  }

  private static long hallsLeft(Bench bench) {
    return bench.size(Bench.TOPICS.requests(Ninja.PUZZLE))
        - bench.committed(Bench.TOPICS.group(Ninja.PUZZLE));
  }

  static void add(Figures figures, String name, Histogram micros) {
    figures.add(name + ", p50", micros.getValueAtPercentile(50) / 1000.0);
    figures.add(name + ", p99", micros.getValueAtPercentile(99) / 1000.0);
  }
}
