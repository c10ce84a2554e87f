package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.PuzzleName;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.solvers.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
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
public final class SolveCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "PUZZLE",
      converter = PuzzleName.class,
      completionCandidates = PuzzleName.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  String puzzle = "";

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
      description = "Draw the grid, the die's path or the hall; OUT-1.svg and so on for several.")
  @Nullable Path picture;

  @Option(
      names = "--remote",
      fallbackValue = "true",
      description = "Have the workers solve it. The options below say how to reach them.")
  boolean remote;

  @Mixin ClientOptions kafka = new ClientOptions();

  @Override
  public Integer call() {
    Contest contest = Contest.named(puzzle);
    List<Input> inputs =
        files.isEmpty() ? List.of(Input.STANDARD) : files.stream().map(Input::new).toList();
    checkUsage(contest, inputs);
    var outputs = new Outputs(inputs, outDir, picture);
    if (!remote) {
      return run(contest, inputs, outputs, contest::solve);
    }
    return Connection.use(
        kafka,
        connection -> {
          try (PuzzleClient client = connection.client().build()) {
            return run(
                contest,
                inputs,
                outputs,
                (in, out) -> contest.solveRemotely(in, out, new Pipeline(client)));
          }
        });
  }

  private void checkUsage(Contest contest, List<Input> inputs) {
    if (picture != null && !contest.hasPictures()) {
      throw new Exit(Exit.USAGE, puzzle + " has no picture; leave out --picture");
    }
    if (picture != null && Files.isDirectory(picture)) {
      throw new Exit(Exit.USAGE, picture + " is a directory; give --picture a name like OUT.svg");
    }
    long standard = inputs.stream().filter(Input::isStandard).count();
    if (standard > 1) {
      throw new Exit(Exit.USAGE, "standard input can be read only once; give - once");
    }
    if (contest.isLive() && (outDir != null || standard < inputs.size())) {
      throw new Exit(
          Exit.USAGE,
          puzzle + " is played on standard input and output; leave out FILE and --out-dir");
    }
  }

  private static int run(
      Contest contest, List<Input> inputs, Outputs outputs, BiConsumer<Text, Answers> solver) {
    if (contest.isLive()) {
      Input.STANDARD.read(in -> solver.accept(in, new Answers(SolveCommand::sayNow, null)));
      return Exit.OK;
    }
    int worst = Exit.OK;
    for (Input input : inputs) {
      try {
        outputs.write(input, out -> input.read(in -> solver.accept(in, out)));
      } catch (Exit failure) {
        int status = Exit.report(failure);
        worst = Math.max(worst, status);
        boolean pipeClosed = status == Exit.OK;
        if (pipeClosed || status == Exit.UNREACHABLE) {
          break;
        }
      }
    }
    return worst;
  }

  private static void sayNow(String line) {
    Stdout.line(line);
    Stdout.flush();
  }
}
