package dev.puzzleq.benchmarks;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH benchmarks. */
final class Micro {
  private Micro() {}

  static void run() {
    var options =
        new OptionsBuilder()
            .mode(org.openjdk.jmh.annotations.Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(1)
            .warmupIterations(2)
            .warmupTime(TimeValue.seconds(1))
            .measurementIterations(Figures.ROUNDS)
            .measurementTime(TimeValue.seconds(1))
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    var figures = new Figures();
    try {
      for (RunResult result : new Runner(options.build()).run()) {
        String halls = result.getParams().getParam("halls");
        String name = result.getPrimaryResult().getLabel() + (halls == null ? "" : ", " + halls);
        result
            .getAggregatedResult()
            .getIterationResults()
            .forEach(round -> figures.add(name, round.getPrimaryResult().getScore()));
      }
    } catch (RunnerException e) {
      throw new IllegalStateException(e);
    }
    figures.print("Nanoseconds for one call");
    for (String halls : List.of("random", "solvable", "winding")) {
      figures.printRatio("plainSearch, " + halls, "ninja, " + halls);
    }
  }
}
