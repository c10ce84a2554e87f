package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.PuzzleName;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.internal.Printable;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Compare an output with the right answer, token by token.",
      "Exits with 1 and names the first difference if there is one."
    },
    footer = {
      "  puzzleq check dice routes.in routes.out",
      "  echo 70 | puzzleq check diagonals examples/contest/diagonals.txt -"
    })
public final class CheckCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "PUZZLE",
      converter = PuzzleName.class,
      completionCandidates = PuzzleName.class,
      description = "The puzzle that INPUT is a text of.")
  String puzzle = "";

  @Parameters(index = "1", paramLabel = "INPUT", description = "The contest text.")
  Path inputFile = Input.STANDARD.path();

  @Parameters(
      index = "2",
      paramLabel = "OUTPUT",
      description = "The output to check. One of the two may be -, for standard input.")
  Path outputFile = Input.STANDARD.path();

  @Override
  public Integer call() {
    Contest contest = Contest.named(puzzle);
    var input = new Input(inputFile);
    var output = new Input(outputFile);
    if (contest.isLive()) {
      throw new Exit(
          Exit.USAGE,
          puzzle + " is played live; use `puzzleq judge " + puzzle + " -- COMMAND` instead");
    }
    if (input.isStandard() && output.isStandard()) {
      throw new Exit(Exit.USAGE, "standard input can be read only once; give - once");
    }
    try (var right = new Spool()) {
      input.read(in -> contest.solve(in, new Answers(right::add, null)));
      output.read(text -> compare(right, new Comparison(output, text)));
    }
    return Exit.OK;
  }

  private static void compare(Spool right, Comparison comparison) {
    right.forEach(comparison::expect);
    Optional<String> difference = comparison.firstDifference();
    Stdout.line(Printable.of(difference.orElse("correct")));
    Stdout.flush();
    if (difference.isPresent()) {
      throw new Exit(Exit.FAILED, "");
    }
  }
}
