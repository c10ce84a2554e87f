package dev.puzzleq.cli.contest;

import dev.puzzleq.contest.picture.DicePicture;
import dev.puzzleq.contracts.Dice;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.dice.DiceText;
import dev.puzzleq.solvers.dice.Landing;
import dev.puzzleq.solvers.dice.Route;

final class DiceContest implements Contest {
  @Override
  public String puzzle() {
    return Dice.PUZZLE;
  }

  @Override
  public boolean hasPictures() {
    return true;
  }

  @Override
  public void solve(Text in, Answers out) {
    DiceText.read(in, route -> answer(route, route.roll(), out));
  }

  @Override
  public void solveRemotely(Text in, Answers out, Pipeline workers) {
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
    out.picture(() -> DicePicture.of(route, landing));
  }
}
