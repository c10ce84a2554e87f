package dev.puzzleq.benchmarks;

import dev.puzzleq.contracts.Dice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The processor time of workers that serve every puzzle and get no jobs. */
final class Idle {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  private Idle() {}

  /** The rounds run at once, each as a worker of its own, since they hardly compete. */
  static void run(Bench bench) {
    var figures = new Figures();
    var entrants = new ArrayList<Entrant>();
    for (int round = 0; round < Figures.ROUNDS; round++) {
      Bench.builds().forEach(build -> entrants.add(bench.enter(build.label, build, Dice.PUZZLE)));
    }
    entrants.forEach(entrant -> entrant.child().awaitReady());
    for (int minute = 1; minute <= 5; minute++) {
      List<Duration> before = entrants.stream().map(it -> it.child().processorTime()).toList();
      Bench.pause(MINUTE);
      for (int i = 0; i < entrants.size(); i++) {
        Duration used = entrants.get(i).child().processorTime().minus(before.get(i));
        figures.add(
            entrants.get(i).label() + ", minute " + minute,
            100.0 * used.toMillis() / MINUTE.toMillis());
      }
    }
    figures.print("A worker with no jobs, % of a core");
  }
}
