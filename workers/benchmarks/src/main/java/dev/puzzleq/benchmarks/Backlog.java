package dev.puzzleq.benchmarks;

import dev.puzzleq.contracts.Diagonals;
import java.util.List;
import java.util.regex.Pattern;

/** Whether rate and memory depend on how much is waiting. */
final class Backlog {
  private static final Pattern HEAP_AFTER_GC = Pattern.compile("Pause Young.*->(\\d+)M");

  private Backlog() {}

  static void run(Bench bench) {
    var figures = new Figures();
    Entrant worker = bench.enter("puzzleq", Engine.PUZZLEQ, Diagonals.PUZZLE);
    drain(bench, worker, 4_000_000);
    for (int round = 0; round < Figures.ROUNDS; round++) {
      for (int jobs : List.of(500_000, 5_000_000)) {
        int logged = worker.child().log().length();
        figures.add(jobs + " waiting, jobs/s", drain(bench, worker, jobs));
        List<Double> heaps =
            HEAP_AFTER_GC
                .matcher(worker.child().log().substring(logged))
                .results()
                .map(found -> Double.valueOf(found.group(1)))
                .toList();
        figures.add(jobs + " waiting, MB of heap after GC", Figures.middle(heaps));
      }
    }
    figures.print("Backlog");
    figures.printRatio("5000000 waiting, jobs/s", "500000 waiting, jobs/s");
    figures.printRatio(
        "5000000 waiting, MB of heap after GC", "500000 waiting, MB of heap after GC");
  }

  private static double drain(Bench bench, Entrant worker, int jobs) {
    var burst = new Burst(bench, worker, new Workload.OneValue(), 0, jobs);
    double rate = burst.run();
    burst.audit();
    return rate;
  }
}
