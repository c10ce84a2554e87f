package dev.puzzleq.handlers.dice;

import dev.puzzleq.api.Puzzle;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.handlers.solving.Solving;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.solvers.dice.DiceText;
import dev.puzzleq.solvers.dice.Route;
import java.util.Set;

public final class DiceHandler implements Handler.Stateless, Puzzle {
  private static final Set<String> FIELDS = Set.of("route", "input", "check");

  @Override
  public String name() {
    return Dice.PUZZLE;
  }

  @Override
  public Set<String> requestFields() {
    return FIELDS;
  }

  @Override
  public Message handle(Value request) {
    return Solving.hasText(request)
        ? Solving.text(request, DiceText::solve, "route")
        : Solving.run(() -> solve(Dice.read(request)));
  }

  public static Dice.Position solve(Dice job) {
    var landing = Route.parse(job.route()).roll();
    return new Dice.Position(landing.x(), landing.y(), landing.dots());
  }
}
