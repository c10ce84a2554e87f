package dev.puzzleq.contract;

import dev.puzzleq.api.KeyedPuzzle;
import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.State;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A user's puzzle, whose state and event are not its result. Some requests make it misbehave. */
public final class Scoreboard implements KeyedPuzzle<Scoreboard.Score, Scoreboard.Standing> {
  public enum Twist {
    QUIT,
    CRASH,
    HOG
  }

  public record Score(String player, long points, @Nullable Twist twist) {}

  /** The players are in the order in which they joined. */
  public record Standing(long points, List<String> players) {}

  record Board(Map<String, Long> points) {}

  record Scored(String player, long points) {}

  @Override
  public String name() {
    return "scoreboard";
  }

  @Override
  public Standing handle(Score score, State state) {
    Board board = state.get(Board.class).orElseGet(() -> new Board(new LinkedHashMap<>()));
    long points = board.points().merge(score.player(), score.points(), Long::sum);
    state.put(board);
    state.publish(new Scored(score.player(), points));
    if (points < 0) {
      throw Rejection.invalid("points", "would leave " + score.player() + " below zero");
    } else if (score.twist() == Twist.QUIT) {
      state.delete();
    } else if (score.twist() == Twist.CRASH) {
      throw new UnsupportedOperationException();
    } else if (score.twist() == Twist.HOG) {
      points += new long[Integer.MAX_VALUE - 8].length;
    }
    return new Standing(points, List.copyOf(board.points().keySet()));
  }
}
