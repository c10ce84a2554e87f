package dev.puzzleq.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.log.Trace;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Failures;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reports failures, and keeps progress bars, notes and logs out of output that a program will read.
 */
public final class Stderr {
  private static volatile @Nullable PrintStream muted;

  private Stderr() {}

  /**
   * Mutes standard error if it goes where the output goes, as under {@code docker exec -t} or
   * {@code 2>&1}. A failure is still reported, and {@code --verbose} mutes nothing.
   */
  public static void keepOutOfData() {
    if (!Boolean.getBoolean(Trace.VERBOSE) && isStdout()) {
      muted = System.err;
      System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    }
  }

  /** Prints what went wrong, and returns the status to exit with. */
  public static int report(Throwable failure) {
    PrintStream real = muted;
    if (real != null) {
      System.setErr(real);
    }
    Exit exit = Failures.find(failure, Exit.class).orElseGet(() -> unforeseen(failure));
    if (!String.valueOf(exit.getMessage()).isEmpty()) {
      Exit.say(String.valueOf(exit.getMessage()));
      if (Boolean.getBoolean(Trace.VERBOSE)) {
        Trace.lines(failure).forEach(System.err::println);
      }
    }
    return exit.status();
  }

  private static Exit unforeseen(Throwable failure) {
    String advice =
        Failures.has(failure, OutOfMemoryError.class)
            ? "; raise -Xmx in JAVA_OPTS"
            : "; --verbose shows where";
    return new Exit(Exit.FAILED, failure + advice);
  }

  private static boolean isStdout() {
    try {
      return Files.isSameFile(Path.of("/dev/fd/1"), Path.of("/dev/fd/2"));
    } catch (IOException noSuchFiles) {
      return false;
    }
  }
}
