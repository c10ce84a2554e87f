package dev.puzzleq.api.internal;

import org.jspecify.annotations.Nullable;

/** A mistake in a puzzle's code. The message names the class, and the remedy. */
public final class PuzzleFault extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public PuzzleFault(String message) {
    super(message);
  }

  public PuzzleFault(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
