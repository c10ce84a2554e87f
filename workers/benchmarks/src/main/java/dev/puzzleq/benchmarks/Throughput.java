package dev.puzzleq.benchmarks;

import dev.puzzleq.contracts.Diagonals;
import dev.puzzleq.contracts.Wallgrid;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Jobs a second through a backlog. A shared machine's speed changes from one moment to the next, so
 * the engines take many short turns, at the same jobs.
 */
final class Throughput {
  private static final int WARM_UP_ROUNDS = Integer.getInteger("warmups", 4);
  private static final int ROUNDS = Integer.getInteger("rounds", 9);
  private static final int STATELESS_JOBS = 1_000_000;
  private static final int WALLGRID_JOBS = 600_000;
  private static final int TALLY_JOBS = 600_000;
  private static final String FORWARDED = "puzzleq, CRC32 producer";

  /** The receipts of two such turns fit in the default budget. */
  private static final int CHANGES = 200_000;

  private static final List<Engine> BUILDS =
      List.of(Engine.PUZZLEQ, Engine.BASELINE, Engine.PUZZLEQ_LZ4);

  private Throughput() {}

  static void stateless(Bench bench) {
    var field = new LinkedHashMap<Entrant, Workload>();
    for (Engine engine :
        List.of(
            Engine.STREAMS_DEFAULT,
            Engine.STREAMS_TUNED,
            Engine.STREAMS_TUNED_SAME_CODEC,
            Engine.PUZZLEQ,
            Engine.COPY,
            Engine.SPRING,
            Engine.SPRING_SAME_CODEC)) {
      field.put(bench.enter(engine.label, engine, Diagonals.PUZZLE), new Workload.OneValue());
    }
    report("Stateless jobs/s", "stateless-rate", race(bench, field, STATELESS_JOBS));
  }

  static void wallgrid(Bench bench) {
    int all = (WARM_UP_ROUNDS + ROUNDS) * WALLGRID_JOBS;
    var direct = new Workload.Grids(all, false);
    var field = new LinkedHashMap<Entrant, Workload>();
    for (Engine engine :
        List.of(
            Engine.STREAMS_DEFAULT,
            Engine.STREAMS_TUNED,
            Engine.STREAMS_ROCKSDB,
            Engine.STREAMS_TUNED_SAME_CODEC,
            Engine.PUZZLEQ)) {
      field.put(bench.enter(engine.label, engine, Wallgrid.PUZZLE), direct);
    }
    field.put(
        bench.enter(FORWARDED, Engine.PUZZLEQ, Wallgrid.PUZZLE), new Workload.Grids(all, true));
    report("Wallgrid commands/s", "wallgrid-rate", race(bench, field, WALLGRID_JOBS));
  }

  static void tally(Bench bench) {
    var jobs = new Workload.Totals((WARM_UP_ROUNDS + ROUNDS) * TALLY_JOBS);
    var field = new LinkedHashMap<Entrant, Workload>();
    for (Engine engine :
        List.of(
            Engine.STREAMS_TUNED,
            Engine.STREAMS_ROCKSDB,
            Engine.STREAMS_WITH_EVENTS,
            Engine.PUZZLEQ_WITH_TALLY)) {
      field.put(bench.enter(engine.label, engine, jobs.puzzle()), jobs);
    }
    report("Tally jobs/s", "tally-rate", race(bench, field, TALLY_JOBS));
  }

  static void statelessBesideBaseline(Bench bench) {
    besideBaseline(bench, "Stateless jobs/s", new Workload.OneValue(), STATELESS_JOBS);
  }

  static void wallgridBesideBaseline(Bench bench) {
    var jobs = new Workload.Grids((WARM_UP_ROUNDS + ROUNDS) * WALLGRID_JOBS, false);
    besideBaseline(bench, "Wallgrid commands/s", jobs, WALLGRID_JOBS);
  }

  private static void besideBaseline(Bench bench, String title, Workload jobs, int size) {
    var field = new LinkedHashMap<Entrant, Workload>();
    BUILDS.forEach(build -> field.put(bench.enter(build.label, build, jobs.puzzle()), jobs));
    Figures figures = race(bench, field, size);
    figures.print(title + ", beside " + Bench.BASELINE_JAR);
    figures.printRatio(Engine.PUZZLEQ.label, Engine.BASELINE.label);
    figures.printRatio(Engine.PUZZLEQ_LZ4.label, Engine.BASELINE.label);
  }

  /**
   * The window is shorter than a round. Each turn therefore pays for dropping as many receipts as
   * it writes, as a worker does that has run for longer than its window.
   */
  static void idempotency(Bench bench) {
    var changes = Workload.Grids.removesOnly((WARM_UP_ROUNDS + ROUNDS) * CHANGES);
    var field = new LinkedHashMap<Entrant, Workload>();
    field.put(bench.enter("with no key", Engine.PUZZLEQ_SHORT_WINDOW, Wallgrid.PUZZLE), changes);
    field.put(
        bench.enter("with a key", Engine.PUZZLEQ_SHORT_WINDOW, Wallgrid.PUZZLE),
        new Workload.WithKeys(changes));
    Figures figures = race(bench, field, CHANGES);
    figures.print("Wallgrid changes/s");
    figures.printRatio("with a key", "with no key");
  }

  private static Figures race(Bench bench, Map<Entrant, Workload> field, int size) {
    var figures = new Figures();
    for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      int first = round * size;
      Figures into = round < WARM_UP_ROUNDS ? new Figures() : figures;
      var bursts = new LinkedHashMap<String, Burst>();
      field.forEach(
          (entrant, jobs) ->
              bursts.put(entrant.label(), new Burst(bench, entrant, jobs, first, size)));
      bursts.forEach((label, burst) -> into.add(label, burst.run()));
      bursts.values().forEach(Burst::audit);
    }
    return figures;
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
