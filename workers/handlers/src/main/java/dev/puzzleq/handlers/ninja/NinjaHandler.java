package dev.puzzleq.handlers.ninja;

import dev.puzzleq.contracts.Ninja;
import dev.puzzleq.contracts.internal.Message;
import dev.puzzleq.contracts.internal.Value;
import dev.puzzleq.handlers.solving.Solving;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.solvers.ninja.Facing;
import dev.puzzleq.solvers.ninja.Guard;
import dev.puzzleq.solvers.ninja.Hall;
import dev.puzzleq.solvers.ninja.NinjaText;
import java.util.List;

public final class NinjaHandler implements Handler.Stateless {
  @Override
  public String puzzle() {
    return Ninja.PUZZLE;
  }

  @Override
  public Message handle(Value request) {
    return request.has("input")
        ? Solving.text(request, NinjaText::solve, "n", "guards")
        : Solving.run(() -> solve(Ninja.read(request)));
  }

  public static Ninja.Outcome solve(Ninja job) {
    List<Guard> guards =
        job.guards().stream()
            .map(
                guard ->
                    new Guard(guard.row(), guard.column(), Facing.valueOf(guard.facing().name())))
            .toList();
    return new Hall(job.n(), guards)
        .cross()
        .<Ninja.Outcome>map(
            route -> new Ninja.Succeeds(route.seconds(), route.entry(), route.moves()))
        .orElseGet(Ninja.Fails::new);
  }
}
