package dev.puzzleq.handlers.text;

import dev.puzzleq.solvers.Text;

/** How one puzzle's contest text becomes answers, in this process or as jobs for the workers. */
public interface Contest {
  /** Whether the input depends on the output so far, so that neither can be a file. */
  default boolean isLive() {
    return false;
  }

  default boolean hasPictures() {
    return false;
  }

  void solve(Text in, Answers out);

  /** Gives the same answers as {@link #solve}, all of them before it returns. */
  void solveRemotely(Text in, Answers out, Workers workers);
}
