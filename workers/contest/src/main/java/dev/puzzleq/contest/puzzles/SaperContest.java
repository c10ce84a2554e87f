package dev.puzzleq.contest.puzzles;

import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contest.solve.Pipeline;
import dev.puzzleq.contracts.Saper;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.solvers.Shown;
import dev.puzzleq.solvers.Text;
import dev.puzzleq.solvers.saper.Move;
import dev.puzzleq.solvers.saper.Player;
import dev.puzzleq.solvers.saper.Reveal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/**
 * Our player in a live game: the text is the referee's answers. For the workers, each move is a
 * job.
 */
public final class SaperContest implements Contest {
  @Override
  public String name() {
    return Saper.PUZZLE;
  }

  @Override
  public List<Case> tests(Random random) {
    throw Exit.usage("saper has no input; `puzzleq judge saper` plays every board");
  }

  @Override
  public boolean isLive() {
    return true;
  }

  @Override
  public void solve(Text in, Answers out) {
    play(in, out, Player::next);
  }

  @Override
  public void solveRemotely(Text in, Answers out, Pipeline workers) {
    play(in, out, history -> ask(workers, history));
  }

  private static Move ask(Pipeline workers, List<Reveal> history) {
    List<Saper.Reveal> reveals =
        history.stream()
            .map(seen -> new Saper.Reveal(seen.row(), seen.column(), seen.answer()))
            .toList();
    Saper.Move move = workers.ask(new Saper.NextMove(reveals));
    return new Move(move.action().equals("mark"), move.row(), move.column());
  }

  private static void play(Text referee, Answers out, Function<List<Reveal>, Move> player) {
    var history = new ArrayList<Reveal>();
    while (true) {
      Move move = player.apply(history);
      out.line(move.line());
      if (move.mark()) {
        return;
      }
      history.add(new Reveal(move.row(), move.column(), answerTo(move, referee)));
    }
  }

  private static int answerTo(Move move, Text referee) {
    if (!referee.hasNext()) {
      throw new Exit(Exit.FAILED, "the input ended with no answer to " + move.line());
    }
    int answer = referee.nextInt("the referee's answer");
    if (answer != 0 && answer != 1) {
      String meaning = answer == -1 ? "the game is lost" : "it must be 0, 1 or -1";
      throw new Exit(
          Exit.FAILED,
          "the answer to " + move.line() + " is " + Shown.number(answer) + "; " + meaning);
    }
    return answer;
  }
}
