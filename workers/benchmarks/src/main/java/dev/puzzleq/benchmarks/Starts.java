package dev.puzzleq.benchmarks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How long commands take from launch, in this build and in the baseline. */
final class Starts {
  private static final String FIRST_ANSWER = "submit --embedded, until its first answer";
  private static final String BASELINE = ", baseline";
  private static final List<String> COMMANDS =
      List.of(
          "submit --embedded examples/jobs.jsonl",
          "solve ninja examples/contest/ninja.txt",
          "dev --port=0");

  private Starts() {}

  static void run() {
    var figures = new Figures();
    time(new Figures(), null, COMMANDS.get(0)); // lets the launcher make its class archive
    for (int round = 0; round < Integer.getInteger("rounds", 9); round++) {
      for (String command : COMMANDS) {
        time(figures, null, command);
        time(figures, Bench.BASELINE_JAR, command);
      }
    }
    figures.print("Seconds from launch until done, or for dev until ready");
    figures.printRatio(FIRST_ANSWER, FIRST_ANSWER + BASELINE);
    COMMANDS.forEach(command -> figures.printRatio(command, command + BASELINE));
  }

  private static void time(Figures figures, @Nullable String jar, String command) {
    String build = jar == null ? "" : BASELINE;
    boolean service = command.startsWith("dev");
    // The baseline's jar gets the option that its launcher would give it.
    String options = Bench.HEAP + (jar == null || service ? "" : " -XX:TieredStopAtLevel=1");
    long start = System.nanoTime();
    try (Child child = Child.puzzleq(jar, options, command.split(" "))) {
      if (command.startsWith("submit")) {
        child.await(() -> child.log().contains("\"status\""));
        figures.add(FIRST_ANSWER + build, Bench.secondsSince(start));
      }
      if (service) {
        child.awaitReady();
      } else {
        child.awaitSuccess();
      }
      figures.add(command + build, Bench.secondsSince(start));
    }
  }
}
