package dev.puzzleq.cli.contest;

import dev.puzzleq.cli.common.ClientOptions;
import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contest.solve.Solver;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where {@code solve}, {@code check} and {@code judge} do their work. */
final class SolverOptions {
  @Option(
      names = "--remote",
      fallbackValue = "true",
      description = "Have the workers do the work. The options below say how to reach them.")
  boolean remote;

  @Mixin ClientOptions kafka = new ClientOptions();

  /** Runs a command's work and returns its status. */
  int use(ToIntFunction<Solver> work) {
    return remote
        ? Connection.use(kafka, connection -> useWorkers(connection, work))
        : work.applyAsInt(Solver.local());
  }

  private static int useWorkers(Connection connection, ToIntFunction<Solver> work) {
    try (PuzzleClient client = connection.client().build();
        var parts = new Parts(false)) {
      return work.applyAsInt(parts.add(Solver.remote(client)));
    }
  }
}
