package dev.puzzleq.contest.judge;

import dev.puzzleq.contest.sandbox.Allowance;
import dev.puzzleq.contest.sandbox.Run;
import dev.puzzleq.contracts.Check;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A test's verdict, and the reason for it.
 *
 * @param transcript {@code >} starts a saper program's lines, {@code <} the referee's, and {@code
 *     !} those of standard error
 * @param note the reason in words, or empty
 * @param fault the place of the first wrong answer
 */
record Finding(Verdict verdict, List<String> transcript, String note, Check.@Nullable Fault fault) {
  static final Finding ACCEPTED = new Finding(Verdict.ACCEPTED, "");

  Finding(Verdict verdict, String note) {
    this(verdict, List.of(), note, null);
  }

  /** The outcome of a run that passed a limit or crashed, whatever it wrote. */
  static Optional<Finding> ofFailed(Run run, Allowance limits) {
    Allowance.Kind limit = run.exceeded();
    if (limit == null) {
      int status = run.status();
      return status == 0
          ? Optional.empty()
          : Optional.of(new Finding(Verdict.CRASHED, "exit status " + status));
    }
    return Optional.of(
        switch (limit) {
          case CPU ->
              new Finding(Verdict.TIME_LIMIT, "over " + seconds(limits.cpu()) + " of CPU time");
          case CLOCK ->
              new Finding(Verdict.TIME_LIMIT, "had not ended after " + seconds(limits.clock()));
          case MEMORY -> new Finding(Verdict.MEMORY_LIMIT, "over " + limits.megabytes() + " MB");
          case OUTPUT -> new Finding(Verdict.OUTPUT_LIMIT, "wrote far more than the answers take");
        });
  }

  /** This outcome, with these lines and then the run's standard error as its transcript. */
  Finding withTranscript(List<String> lines, Run run) {
    Stream<String> complaints = run.complaints().stream().map(line -> "! " + line);
    return new Finding(verdict, Stream.concat(lines.stream(), complaints).toList(), note, fault);
  }

  private static String seconds(Duration time) {
    return String.valueOf(time.toMillis() / 1000.0).replaceFirst("\\.0$", "") + " s";
  }
}
