package dev.puzzleq.benchmarks;

import dev.puzzleq.contracts.internal.Failures;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;

/** Whether rate and memory depend on how much is waiting. */
final class Backlog {
  private static final Pattern HEAP_AFTER_GC = Pattern.compile("Pause Young.*->(\\d+)M");

  private Backlog() {}

  static void run(Bench bench) {
    var figures = new Figures();
    bench.reset();
    try (Child worker = bench.worker().awaitReady()) {
      drain(bench, worker, new Workload.OneValue(4_000_000));
      for (int round = 0; round < Figures.ROUNDS; round++) {
        for (int jobs : List.of(500_000, 5_000_000)) {
          int logged = worker.log().length();
          figures.add(jobs + " waiting, jobs/s", drain(bench, worker, new Workload.OneValue(jobs)));
          List<Double> heaps =
              HEAP_AFTER_GC
                  .matcher(worker.log().substring(logged))
                  .results()
                  .map(found -> Double.valueOf(found.group(1)))
                  .toList();
          figures.add(jobs + " waiting, MB of heap after GC", Figures.middle(heaps));
        }
      }
    }
    figures.print("Backlog");
    figures.printRatio("5000000 waiting, jobs/s", "500000 waiting, jobs/s");
    figures.printRatio(
        "5000000 waiting, MB of heap after GC", "500000 waiting, MB of heap after GC");
  }

  /**
   * Releases the jobs at one stroke, by committing them, and returns how many are answered a
   * second.
   */
  static double drain(Bench bench, Child worker, Workload jobs) {
    String requests = Bench.TOPICS.requests(jobs.puzzle());
    String responses = Bench.TOPICS.responses(jobs.puzzle());
    Map<TopicPartition, RecordsToDelete> earlier =
        Bench.partitions(responses).stream()
            .collect(
                Collectors.toMap(
                    partition -> partition, unused -> RecordsToDelete.beforeOffset(-1)));
    Failures.await(bench.admin.deleteRecords(earlier).all());
    long before = bench.size(responses);
    try (Producer<byte[], byte[]> producer =
        bench.producer(Map.of("transactional.id", "backlog", "transaction.timeout.ms", 300_000))) {
      producer.initTransactions();
      producer.beginTransaction();
      jobs.send(producer);
      producer.commitTransaction();
    }
    long start = System.nanoTime();
    worker.await(() -> bench.size(responses) - before >= jobs.size());
    double rate = jobs.size() / Bench.secondsSince(start);
    worker.await(() -> bench.committed(Bench.TOPICS.group(jobs.puzzle())) == bench.size(requests));
    Bench.check(Audit.check(bench, jobs, jobs::reply) == jobs.size(), "replies are missing");
    return rate;
  }
}
