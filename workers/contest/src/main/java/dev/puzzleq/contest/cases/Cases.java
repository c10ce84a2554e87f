package dev.puzzleq.contest.cases;

import dev.puzzleq.contest.files.ContestFailure;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.files.Outputs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A puzzle's tests: the sample, edge cases and full-size inputs, within its contest's limits. Java
 * specifies the algorithm of {@link Random}, so one seed gives the same files everywhere.
 */
public final class Cases {
  public static final long DEFAULT_SEED = 1;

  /** A test's name, and the lines of its input. They may be drawn as they are read. */
  record Case(String name, Stream<String> lines) {}

  private Cases() {}

  /** The contest's limit on CPU time, or two seconds where it states none. */
  public static Duration timeLimit(String puzzle) {
    return Duration.ofSeconds(
        switch (puzzle) {
          case "dice" -> 1;
          case "ninja" -> 3;
          default -> 2;
        });
  }

  /** Writes the {@code .in} files, and returns them. */
  public static List<Input> write(String puzzle, long seed, Path folder) {
    var random = new Random(seed);
    List<Case> cases =
        switch (puzzle) {
          case "wallgrid" -> WallgridCases.all(random);
          case "diagonals" -> DiagonalsCases.all(random);
          case "dice" -> DiceCases.all(random);
          case "ninja" -> NinjaCases.all(random);
          default ->
              throw ContestFailure.badInput(
                  puzzle + " has no input; `puzzleq judge " + puzzle + "` plays every board");
        };
    Outputs.create(folder);
    List<Input> inputs = new ArrayList<>();
    for (Case test : cases) {
      Path file = folder.resolve((inputs.size() + 1) + "-" + test.name() + ".in");
      Outputs.save(file, line -> test.lines().forEachOrdered(line));
      inputs.add(new Input(file));
    }
    return inputs;
  }

  /** The number of items, and then the items. */
  static Stream<String> counted(List<String> items) {
    return Stream.concat(Stream.of(String.valueOf(items.size())), items.stream());
  }
}
