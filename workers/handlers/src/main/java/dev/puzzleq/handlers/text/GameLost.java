package dev.puzzleq.handlers.text;

/** The other side of a live game has ended it, or gave an answer that the rules do not have. */
public final class GameLost extends RuntimeException {
  private static final long serialVersionUID = 1;

  public GameLost(String message) {
    super(message);
  }
}
