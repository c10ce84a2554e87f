package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.contest.check.AnswerChecker;
import dev.puzzleq.contest.check.Checker;
import dev.puzzleq.contest.check.GradedOutput;
import dev.puzzleq.contest.files.Folders;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contracts.internal.Exit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Grade outputs against the right answers to one input.",
      "Prints the score and the first difference of a wrong output, and then exits with 1."
    },
    footer = {
      "  puzzleq check dice routes.in outputs/",
      "  echo 70 | puzzleq check diagonals examples/contest/diagonals.txt -"
    })
public final class CheckCommand extends ContestCommand {
  @Parameters(index = "1", paramLabel = "INPUT", description = "The contest text.")
  Path inputFile = Input.STANDARD.path();

  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "OUTPUT",
      description =
          "The outputs to grade, or folders of them. One file may be -, for standard input.")
  List<Path> outputFiles = new ArrayList<>();

  @Option(
      names = "--route",
      fallbackValue = "true",
      description = "For ninja: INPUT has one hall, and each OUTPUT a route such as 3 BBBB.")
  boolean route;

  @Option(
      names = "--json",
      fallbackValue = "true",
      description = "Print a line of JSON for each output.")
  boolean json;

  @Mixin SolverOptions where = new SolverOptions();

  @Override
  int run(Contest contest) {
    var input = new Input(inputFile);
    List<Input> named = outputFiles.stream().map(Input::new).toList();
    Exit.refuse(
        contest.isLive(),
        puzzle + " is played live; use `puzzleq judge " + puzzle + " -- COMMAND` instead");
    requireStandardInputOnce(Stream.concat(Stream.of(input), named.stream()));
    boolean several = named.size() > 1 || named.get(0).isFolder();
    return where.use(
        solver -> {
          List<Input> outputs =
              named.stream()
                  .filter(it -> named.size() == 1 || !Folders.isLitter(it.path()))
                  .flatMap(it -> (named.size() == 1 ? it.files() : filesOrItself(it)).stream())
                  .toList();
          try (Checker checker =
              route
                  ? contest.routeChecker(input, solver)
                  : new AnswerChecker(out -> solver.solve(contest, input, out))) {
            return grade(checker, input, outputs, several);
          }
        });
  }

  /** A folder that is empty or cannot be read is reported in its turn, as one output. */
  private static List<Input> filesOrItself(Input output) {
    try {
      return output.files();
    } catch (Exit reportedLater) {
      return List.of(output);
    }
  }

  private int grade(Checker checker, Input input, List<Input> outputs, boolean several) {
    int worst = Exit.OK;
    int correct = 0;
    for (Input output : outputs) {
      GradedOutput report;
      try {
        report = checker.check(output.outputFor(input));
      } catch (Exit unreadable) {
        worst = Math.max(worst, Stderr.report(unreadable));
        continue;
      }
      print(json ? List.of(report.json()) : several ? List.of(report.oneLine()) : report.alone());
      correct += report.correct() ? 1 : 0;
      worst = Math.max(worst, report.correct() ? Exit.OK : Exit.FAILED);
    }
    if (several && !json) {
      print(List.of(correct + " of " + outputs.size() + " outputs correct"));
    }
    return worst;
  }
}
