package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.PuzzleName;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Parameters;

/** A command whose first argument names a puzzle that has a contest. */
abstract class ContestCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "PUZZLE",
      converter = PuzzleName.class,
      completionCandidates = Names.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  String puzzle = "";

  /** Returns the status to exit with. */
  abstract int run(Contest contest);

  @Override
  public final Integer call() {
    return run(Contest.of(puzzle));
  }

  static void requireStandardInputOnce(Stream<Input> files) {
    Exit.refuse(
        files.filter(Input::isStandard).count() > 1,
        "standard input can be read only once; give - once");
  }

  static void print(List<String> lines) {
    lines.forEach(line -> Stdout.line(Printable.of(line)));
    Stdout.flush();
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Contest.all().stream().map(Contest::name).iterator();
    }
  }
}
