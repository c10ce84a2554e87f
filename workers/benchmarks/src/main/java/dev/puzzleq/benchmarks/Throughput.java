package dev.puzzleq.benchmarks;

import dev.puzzleq.client.PuzzleClient;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;

/** Jobs per second through a backlog that outlasts the run. */
final class Throughput {
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final Duration MEASURED = Duration.ofSeconds(7);
  private static final String FORWARDED = "puzzleq, CRC32 producer";

  /** {@code -Dengines=PUZZLEQ,COPY} leaves the others out. */
  private static final String ENGINES = System.getProperty("engines", "");

  private Throughput() {}

  static void stateless(Bench bench) {
    var figures = new Figures();
    var jobs = new Workload.OneValue(Integer.getInteger("jobs", 30_000_000));
    fill(bench, jobs);
    for (int round = 0; round < Figures.ROUNDS; round++) {
      race(
          bench,
          jobs,
          figures,
          Engine.PUZZLEQ,
          Engine.STREAMS_DEFAULT,
          Engine.STREAMS_TUNED,
          Engine.SPRING,
          Engine.COPY);
    }
    report("Stateless jobs/s", "stateless", figures);
  }

  static void wallgrid(Bench bench) {
    var figures = new Figures();
    var direct = new Workload.Grids(Integer.getInteger("jobs", 14_000_000), false);
    var scattered = new Workload.Grids(direct.size() / 7, true);
    for (int round = 0; round < Figures.ROUNDS; round++) {
      fill(bench, direct);
      race(
          bench,
          direct,
          figures,
          Engine.PUZZLEQ,
          Engine.STREAMS_DEFAULT,
          Engine.STREAMS_TUNED,
          Engine.STREAMS_ROCKSDB);
      figures.add(FORWARDED, forwardedRate(bench, scattered));
    }
    report("Wallgrid commands/s", "wallgrid", figures);
  }

  private static void fill(Bench bench, Workload jobs) {
    bench.reset();
    try (Producer<byte[], byte[]> producer = bench.producer(Map.of())) {
      jobs.send(producer);
    }
  }

  private static void race(Bench bench, Workload jobs, Figures figures, Engine... engines) {
    String responses = Bench.TOPICS.responses(jobs.puzzle());
    for (Engine engine : engines) {
      if (!ENGINES.isEmpty() && !ENGINES.contains(engine.name())) {
        continue;
      }
      bench.reset(Bench.TOPICS.requests(jobs.puzzle()));
      try (Child child = engine.start(bench, jobs.puzzle())) {
        child.await(() -> bench.size(responses) > 0);
        Bench.pause(WARM_UP);
        long start = System.nanoTime();
        long before = bench.size(responses);
        Bench.pause(MEASURED);
        long after = bench.size(responses);
        figures.add(engine.label, (after - before) / Bench.secondsSince(start));
        Bench.check(after < jobs.size(), "the backlog ran out; raise -Djobs");
      }
      long replies = Audit.check(bench, jobs, engine == Engine.COPY ? jobs::request : jobs::reply);
      Bench.check(
          replies == bench.committed(Bench.TOPICS.group(jobs.puzzle())),
          "the replies and the committed offsets differ");
    }
  }

  /**
   * Forwarded jobs queue behind the whole backlog, so no stretch of the run is typical of it. This
   * times a whole backlog, on a worker that has been through one.
   */
  private static double forwardedRate(Bench bench, Workload.Grids jobs) {
    bench.reset();
    try (Child worker = bench.worker().awaitReady()) {
      Backlog.drain(bench, worker, jobs);
      try (PuzzleClient client = PuzzleClient.connect(bench.address)) {
        IntStream.range(0, 1000)
            .mapToObj(job -> client.grid(jobs.key(job)).delete())
            .toList()
            .forEach(CompletableFuture::join);
      }
      return Backlog.drain(bench, worker, jobs);
    }
  }

  private static void report(String title, String name, Figures figures) {
    figures.print(title);
    for (String other : figures.names()) {
      if (other.equals(FORWARDED)) {
        figures.printRatio(other, Engine.PUZZLEQ.label);
      } else if (!other.equals(Engine.PUZZLEQ.label)) {
        figures.printRatio(Engine.PUZZLEQ.label, other);
      }
    }
    Chart.write(Bench.OUTPUT.resolve(name + ".svg"), title, figures);
  }
}
