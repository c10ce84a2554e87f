package dev.puzzleq.cli.log;

import dev.puzzleq.contracts.internal.Printable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** A stack trace, whose messages may hold users' text. */
public final class Trace {
  /** The system property that {@code --verbose} sets, to show stack traces and Kafka's logs. */
  public static final String VERBOSE = "puzzleq.verbose";

  private Trace() {}

  /** Every line is indented, so that none can pass for a log line. */
  public static List<String> lines(Throwable failure) {
    var trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace
        .toString()
        .lines()
        .map(line -> "    " + Printable.of(line.replace("\t", "  ")))
        .toList();
  }
}
