package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.PictureName;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.files.Outputs;
import dev.puzzleq.contest.solve.Contest;
import dev.puzzleq.contest.solve.Solver;
import dev.puzzleq.contracts.internal.Exit;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "solve",
    description = {
      "Solve contest texts, here or through the workers.",
      "Nothing is written for a file with an error. Saper is played live, on standard input and"
          + " output."
    },
    footer = {
      "  echo 10 100 1000 0 | puzzleq solve diagonals",
      "  puzzleq solve ninja examples/contest/ninja.txt --picture hall.svg"
    })
public final class SolveCommand extends ContestCommand {
  @Parameters(
      index = "1..*",
      paramLabel = "FILE",
      description = "Contest texts (default: standard input).")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--out-dir",
      paramLabel = "DIR",
      description = "Write the answers to NAME.in or NAME.txt as DIR/NAME.out.")
  @Nullable Path outDir;

  @Option(
      names = "--picture",
      paramLabel = "OUT.svg",
      converter = PictureName.class,
      description = "Draw the grid, the die's path or the hall; OUT-1.svg and so on for several.")
  @Nullable Path picture;

  @Mixin SolverOptions where = new SolverOptions();

  @Override
  int run(Contest contest) {
    List<Input> inputs =
        files.isEmpty() ? List.of(Input.STANDARD) : files.stream().map(Input::new).toList();
    Exit.refuse(
        picture != null && !contest.hasPictures(), puzzle + " has no picture; leave out --picture");
    requireStandardInputOnce(inputs.stream());
    Exit.refuse(
        contest.isLive() && (outDir != null || !inputs.equals(List.of(Input.STANDARD))),
        puzzle + " is played on standard input and output; leave out FILE and --out-dir");
    return where.use(
        solver -> contest.isLive() ? play(contest, solver) : solve(contest, inputs, solver));
  }

  private int solve(Contest contest, List<Input> inputs, Solver solver) {
    var outputs = new Outputs(inputs, outDir, picture);
    int worst = Exit.OK;
    for (Input input : inputs) {
      try {
        outputs.write(input, out -> solver.solve(contest, input, out), Stdout::line);
        Stdout.flush();
      } catch (Exit failure) {
        worst = Math.max(worst, Stderr.report(failure));
      }
    }
    return worst;
  }

  private static int play(Contest contest, Solver solver) {
    solver.solve(contest, Input.STANDARD, new Answers(move -> print(List.of(move)), null));
    return Exit.OK;
  }
}
