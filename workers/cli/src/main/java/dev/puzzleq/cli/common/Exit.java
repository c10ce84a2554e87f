package dev.puzzleq.cli.common;

import dev.puzzleq.cli.log.Trace;
import dev.puzzleq.contest.files.ContestFailure;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.internal.Printable;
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

  /** Ends the command as wrong usage, if something is wrong. */
  public static void refuse(boolean wrong, String message) {
    if (wrong) {
      throw new Exit(USAGE, message);
    }
  }

  /** For a file that cannot be read or written; the action is "read" or "write". */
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

  public static void say(String message) {
    System.err.println("puzzleq: " + Printable.of(message));
  }

  /** Prints what went wrong, and returns the status to exit with. */
  public static int report(Throwable failure) {
    Stderr.unmute();
    Exit exit = of(failure);
    if (!String.valueOf(exit.getMessage()).isEmpty()) {
      say(String.valueOf(exit.getMessage()));
      if (Boolean.getBoolean(Trace.VERBOSE)) {
        Trace.lines(failure).forEach(System.err::println);
      }
    }
    return exit.status;
  }

  private static Exit of(Throwable failure) {
    if (failure instanceof Exit exit) {
      return exit;
    }
    if (failure instanceof ContestFailure contest) {
      String why = contest.getCause() instanceof IOException cause ? ": " + reason(cause) : "";
      return new Exit(contest.isBadInput() ? USAGE : FAILED, contest.getMessage() + why);
    }
    String advice =
        Failures.has(failure, OutOfMemoryError.class)
            ? "; raise -Xmx in JAVA_OPTS"
            : "; --verbose shows where";
    return new Exit(FAILED, failure + advice);
  }
}
