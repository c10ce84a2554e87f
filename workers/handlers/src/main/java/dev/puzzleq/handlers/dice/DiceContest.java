package dev.puzzleq.handlers.dice;

import dev.puzzleq.contracts.Dice;
import dev.puzzleq.handlers.text.Answers;
import dev.puzzleq.handlers.text.Contest;
import dev.puzzleq.handlers.text.Scene;
import dev.puzzleq.handlers.text.Workers;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.dice.DiceText;
import dev.puzzleq.solvers.dice.Landing;
import dev.puzzleq.solvers.dice.Route;

/** A dice text. For the workers, each route is a job. */
public final class DiceContest implements Contest {
  @Override
  public boolean hasPictures() {
    return true;
  }

  @Override
  public void solve(Text in, Answers out) {
    DiceText.read(in, route -> answer(route, route.roll(), out));
  }

  @Override
  public void solveRemotely(Text in, Answers out, Workers workers) {
    DiceText.read(
        in,
        route ->
            workers.send(
                null,
                new Dice(route.text()),
                route.text().length(),
                end -> answer(route, new Landing(end.x(), end.y(), end.dots()), out)));
    workers.finish();
  }

  private static void answer(Route route, Landing landing, Answers out) {
    out.line(DiceText.line(landing.x(), landing.y(), landing.dots()));
    out.picture(() -> new Scene.Roll(route, landing));
  }
}
