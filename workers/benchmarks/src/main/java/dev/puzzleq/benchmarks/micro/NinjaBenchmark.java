package dev.puzzleq.benchmarks.micro;

import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.handlers.ninja.NinjaHandler;
import java.util.List;
import java.util.stream.LongStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Ten halls in turn, from their guards to their route. */
@State(Scope.Thread)
public class NinjaBenchmark {
  @Param({"random", "solvable", "winding"})
  public String halls = "";

  private List<Ninja> jobs = List.of();
  private int next;

  @Setup
  public void makeHallsOnWhichBothAgree() {
    jobs =
        LongStream.range(0, 10)
            .mapToObj(
                switch (halls) {
                  case "random" -> Halls::random;
                  case "solvable" -> Halls::solvable;
                  default -> Halls::winding;
                })
            .toList();
    for (Ninja job : jobs) {
      int seconds = NinjaHandler.solve(job) instanceof Ninja.Succeeds route ? route.seconds() : 0;
      if (seconds != 2 * PlainSearch.cross(job).orElse("").length()) {
        throw new IllegalStateException("the two searches disagree");
      }
    }
  }

  @Benchmark
  public Object ninja() {
    return NinjaHandler.solve(jobs.get(next++ % jobs.size()));
  }

  @Benchmark
  public Object plainSearch() {
    return PlainSearch.cross(jobs.get(next++ % jobs.size()));
  }
}
