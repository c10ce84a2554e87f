package dev.puzzleq.contracts.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Ends a command with a status and one line on standard error. */
public final class Exit extends RuntimeException {
  private static final long serialVersionUID = 1;

  public static final int OK = 0;

  /** A job, a check or a game failed. */
  public static final int FAILED = 1;

  /** Wrong usage, wrong settings or unreadable input. */
  public static final int USAGE = 2;

  /** Kafka cannot be reached, or did not answer in time. */
  public static final int UNREACHABLE = 3;

  private final int status;

  /** An empty message prints nothing. */
  public Exit(int status, String message) {
    this(status, message, null);
  }

  public Exit(int status, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.status = status;
  }

  /** A file, its name or an argument is wrong, and the user must correct it. */
  public static Exit usage(String message) {
    return new Exit(USAGE, message);
  }

  /** Ends the command as wrong usage, if something is wrong. */
  public static void refuse(boolean wrong, String message) {
    if (wrong) {
      throw usage(message);
    }
  }

  /** For a file that cannot be used; the action is a verb such as "read" or "write". */
  public static Exit cannot(String action, Object file, IOException failure) {
    return new Exit(USAGE, "cannot " + action + " " + file + ": " + reason(failure), failure);
  }

  private static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or directory";
    }
    return failure instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(failure.getMessage());
  }

  public int status() {
    return status;
  }

  public static void say(String message) {
    System.err.println("puzzleq: " + Printable.of(message));
  }
}
