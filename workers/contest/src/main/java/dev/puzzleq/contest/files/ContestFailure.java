package dev.puzzleq.contest.files;

import org.jspecify.annotations.Nullable;

/** Why solving, checking or judging cannot go on, in a message for the user. */
public final class ContestFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean badInput;

  private ContestFailure(boolean badInput, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.badInput = badInput;
  }

  /** A file, its name or a command is wrong, and the user must correct it. */
  public static ContestFailure badInput(String message) {
    return badInput(message, null);
  }

  /** If the cause is an {@code IOException}, whoever prints the message adds the reason. */
  public static ContestFailure badInput(String message, @Nullable Throwable cause) {
    return new ContestFailure(true, message, cause);
  }

  /** The input was sound, but a job was refused or a game was lost. */
  public static ContestFailure failed(String message, @Nullable Throwable cause) {
    return new ContestFailure(false, message, cause);
  }

  public boolean isBadInput() {
    return badInput;
  }
}
