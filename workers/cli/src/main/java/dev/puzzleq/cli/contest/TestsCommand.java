package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.PuzzleName;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contest.cases.Cases;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.files.Outputs;
import dev.puzzleq.contest.solve.Solver;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.handlers.text.Answers;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "tests",
    description = {
      "Write the tests that judge runs, as NAME.in and NAME.ans.",
      "They are the sample, edge cases and full-size inputs."
    },
    footer = "  puzzleq tests dice dice-tests --seed 7")
public final class TestsCommand implements Runnable {
  @Parameters(
      index = "0",
      paramLabel = "PUZZLE",
      converter = PuzzleName.class,
      completionCandidates = PuzzleName.class,
      description = "Any puzzle but saper, which has no input.")
  String puzzle = "";

  @Parameters(index = "1", paramLabel = "DIR", description = "The folder to write them in.")
  Path folder = Path.of("");

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Draw the random tests from this number (default: 1).")
  long seed = Cases.DEFAULT_SEED;

  @Override
  public void run() {
    List<Input> inputs = Cases.write(puzzle, seed, folder);
    for (Input input : inputs) {
      Outputs.save(
          folder.resolve(input.stem() + ".ans"),
          line -> Solver.local().solve(Puzzles.contest(puzzle), input, new Answers(line, null)));
    }
    Stdout.line(Printable.of("wrote " + inputs.size() + " tests in " + folder));
    Stdout.flush();
  }
}
