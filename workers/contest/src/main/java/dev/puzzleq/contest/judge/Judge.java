package dev.puzzleq.contest.judge;

import dev.puzzleq.contest.solve.Solver;
import dev.puzzleq.contracts.SaperReferee;
import dev.puzzleq.contracts.SaperReferee.Cell;
import dev.puzzleq.handlers.saper.SaperHandler;
import dev.puzzleq.solvers.saper.Referee;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * Plays a saper program on every board. The order is shuffled, because in a fixed order a program
 * that counts its own runs would know where the bomb is. Another thread may close it mid-game.
 */
public final class Judge implements AutoCloseable {
  private final String program;
  private final Contestant contestant;
  private final Duration limit;
  private final Solver solver;

  /** The limit is the program's time for each game. The solver says where the referee runs. */
  public Judge(List<String> command, Duration limit, Solver solver) {
    this.program = command.get(0);
    this.contestant = new Contestant(command);
    this.limit = limit;
    this.solver = solver;
  }

  /** Plays in the order that the seed gives, and reports row by row, with the adversary last. */
  public Scorecard play(long seed, boolean withAdversary) {
    List<Optional<Cell>> boards = new ArrayList<>();
    Referee.boards().forEach(at -> boards.add(Optional.of(new Cell(at.row(), at.column()))));
    if (withAdversary) {
      boards.add(Optional.empty());
    }
    List<Optional<Cell>> order = new ArrayList<>(boards);
    Collections.shuffle(order, new Random(seed));
    Map<Optional<Cell>, Scorecard.Game> games = new HashMap<>();
    order.forEach(bomb -> games.put(bomb, playOn(bomb)));
    return new Scorecard(seed, boards.stream().map(games::get).toList());
  }

  private Scorecard.Game playOn(Optional<Cell> bomb) {
    Match.Result result =
        contestant.play(
            moves ->
                solver.ask(
                    program, new SaperReferee(moves, bomb.orElse(null)), SaperHandler::referee),
            limit);
    return new Scorecard.Game(bomb, result.verdict(), result.transcript());
  }

  @Override
  public void close() {
    contestant.close();
  }
}
