package dev.puzzleq.cli.contest;

import dev.puzzleq.solvers.Text;
import java.util.List;

/** One puzzle's way from a contest text to its answers, in this process or through the workers. */
interface Contest {
  static Contest named(String puzzle) {
    return List.of(
            new WallgridContest(),
            new SaperContest(),
            new DiagonalsContest(),
            new DiceContest(),
            new NinjaContest())
        .stream()
        .filter(contest -> contest.puzzle().equals(puzzle))
        .findFirst()
        .orElseThrow();
  }

  String puzzle();

  /** Whether the input depends on the output so far, so that neither can be a file. */
  default boolean isLive() {
    return false;
  }

  default boolean hasPictures() {
    return false;
  }

  void solve(Text in, Answers out);

  /** Gives the same answers as {@link #solve}, all of them before it returns. */
  void solveRemotely(Text in, Answers out, Pipeline workers);
}
