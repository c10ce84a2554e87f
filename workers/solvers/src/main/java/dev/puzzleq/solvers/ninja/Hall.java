package dev.puzzleq.solvers.ninja;

import java.util.List;
import java.util.Optional;

/** A checked hall with rows and columns 1 to 2n−1, and its guards. */
public record Hall(int n, List<Guard> guards) {
  public Hall {
    Posts posts = new Posts(n);
    Posts.checkCount(guards.size());
    guards = List.copyOf(guards);
    for (Guard guard : guards) {
      posts.occupy(guard.row(), guard.column());
    }
  }

  /** One of the earliest ways to reach row 2n unseen, or empty if there is none. */
  public Optional<Crossing> cross() {
    return new Search(new Shadows(this)).run();
  }

  /** Follows someone's route to its first fault. A route need not be the earliest to be correct. */
  public RouteVerdict check(Crossing route) {
    return new Replay(this, route).verdict();
  }
}
