package dev.puzzleq.benchmarks.own;

import dev.puzzleq.api.KeyedPuzzle;
import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.State;

/** The class of {@code examples/own-puzzle}, which is built outside the reactor. */
public final class Tally implements KeyedPuzzle<Tally.Add, Tally.Total> {
  public record Add(long add) {}

  public record Total(long total) {}

  @Override
  public String name() {
    return "tally";
  }

  @Override
  public Total handle(Add request, State state) {
    var total = new Total(state.get(Total.class).map(Total::total).orElse(0L) + request.add());
    if (total.total() < 0) {
      throw Rejection.invalid("add", "would take the total below zero");
    }
    state.put(total);
    return total;
  }
}
