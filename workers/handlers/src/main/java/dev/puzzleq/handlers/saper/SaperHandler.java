package dev.puzzleq.handlers.saper;

import dev.puzzleq.api.Puzzle;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Saper;
import dev.puzzleq.contracts.SaperReferee;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.handlers.solving.Solving;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.solvers.saper.Cell;
import dev.puzzleq.solvers.saper.Game;
import dev.puzzleq.solvers.saper.Move;
import dev.puzzleq.solvers.saper.Player;
import dev.puzzleq.solvers.saper.Referee;
import dev.puzzleq.solvers.saper.Reveal;
import dev.puzzleq.solvers.saper.Ruling;
import java.util.Set;

public final class SaperHandler implements Handler.Stateless, Puzzle {
  private static final Set<String> FIELDS = Set.of("history", "bomb", "referee");

  @Override
  public String name() {
    return Saper.PUZZLE;
  }

  @Override
  public Set<String> requestFields() {
    return FIELDS;
  }

  @Override
  public Message handle(Value request) {
    if (request.sets("referee")) {
      Solving.refuseBeside(request, "referee", "bomb");
      return Solving.run("referee.", () -> referee(SaperReferee.read(request)));
    }
    Saper<?> job = Saper.read(request);
    return Solving.run(
        () -> job instanceof Saper.Play play ? play(play) : move((Saper.NextMove) job));
  }

  public static SaperReferee.Ruling referee(SaperReferee job) {
    SaperReferee.Cell bomb = job.bomb();
    Referee referee =
        bomb == null ? Referee.adversary() : new Referee(new Cell(bomb.row(), bomb.column()));
    Ruling ruling = referee.rule(job.moves());
    return new SaperReferee.Ruling(
        ruling.answers(),
        ruling.verdict().words(),
        ruling.bomb().map(cell -> new SaperReferee.Cell(cell.row(), cell.column())).orElse(null));
  }

  private static Saper.Game play(Saper.Play job) {
    Game game = Game.play(new Cell(job.row(), job.column()));
    return new Saper.Game(game.won(), game.reveals(), game.transcript());
  }

  private static Saper.Move move(Saper.NextMove job) {
    Move move =
        Player.next(
            job.history().stream()
                .map(seen -> new Reveal(seen.row(), seen.column(), seen.answer()))
                .toList());
    return new Saper.Move(move.mark() ? "mark" : "reveal", move.row(), move.column(), move.line());
  }
}
