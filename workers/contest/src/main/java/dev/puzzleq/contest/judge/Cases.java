package dev.puzzleq.contest.judge;

import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.files.Outputs;
import dev.puzzleq.contest.solve.Contest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A contest's tests as files. Java specifies the algorithm of {@link Random}, so one seed gives the
 * same files everywhere.
 */
public final class Cases {
  public static final long DEFAULT_SEED = 1;

  private Cases() {}

  /** Writes the {@code .in} files, and returns them. */
  public static List<Input> write(Contest contest, long seed, Path folder) {
    List<Contest.Case> cases = contest.tests(new Random(seed));
    Outputs.create(folder);
    List<Input> inputs = new ArrayList<>();
    for (Contest.Case test : cases) {
      Path file = folder.resolve((inputs.size() + 1) + "-" + test.name() + ".in");
      Outputs.save(file, line -> test.lines().forEachOrdered(line));
      inputs.add(new Input(file));
    }
    return inputs;
  }
}
