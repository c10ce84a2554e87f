package dev.puzzleq.faults;

import dev.puzzleq.api.StatelessPuzzle;
import java.util.concurrent.locks.LockSupport;

/** A user's puzzle that never returns if it is asked not to. */
public final class Stubborn implements StatelessPuzzle<Stubborn.Wish, Stubborn.Wish> {
  public record Wish(boolean hang) {}

  @Override
  public String name() {
    return "stubborn";
  }

  @Override
  public Wish handle(Wish request) {
    while (request.hang()) {
      LockSupport.park();
    }
    return request;
  }
}
