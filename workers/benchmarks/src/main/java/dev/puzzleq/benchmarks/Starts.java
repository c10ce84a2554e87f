package dev.puzzleq.benchmarks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How long commands take from launch, in this build and in the baseline. */
final class Starts {
  private static final List<String> COMMANDS =
      List.of(
          "submit --embedded examples/jobs.jsonl",
          "solve ninja examples/contest/ninja.txt",
          "dev --port=0");

  private Starts() {}

  static void run() {
    var figures = new Figures();
    seconds(null, COMMANDS.get(0)); // lets the launcher make its class archive
    for (int round = 0; round < Integer.getInteger("rounds", 9); round++) {
      for (String command : COMMANDS) {
        figures.add(command, seconds(null, command));
        figures.add(command + ", baseline", seconds(Bench.BASELINE_JAR, command));
      }
    }
    figures.print("Seconds from launch until done, or for dev until ready");
    COMMANDS.forEach(command -> figures.printRatio(command, command + ", baseline"));
  }

  private static double seconds(@Nullable String jar, String command) {
    boolean service = command.startsWith("dev");
    // The baseline's jar gets the option that its launcher would give it.
    String options = Bench.HEAP + (jar == null || service ? "" : " -XX:TieredStopAtLevel=1");
    long start = System.nanoTime();
    try (Child child = Child.puzzleq(jar, options, command.split(" "))) {
      if (service) {
        child.awaitReady();
      } else {
        child.awaitSuccess();
      }
      return Bench.secondsSince(start);
    }
  }
}
