package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.handlers.Puzzles;
import picocli.CommandLine.Command;

@Command(
    name = "status",
    description = "Show each puzzle's workers, partitions and lag, and the number of dead letters.",
    footer = "  puzzleq status --bootstrap-server kafka:9092")
public final class StatusCommand extends Inspection {
  @Override
  public void run() {
    var report = new Report("puzzle", "workers", "partitions", "lag", "state");
    long deadLetters =
        Connection.use(
            kafka,
            connection -> {
              for (String puzzle : Puzzles.names()) {
                PuzzleStatus status =
                    PuzzleStatus.of(connection.admin(), connection.topics(), puzzle);
                report.add(
                    puzzle,
                    status.workers(),
                    status.partitions(),
                    status.lag(),
                    json ? status.state() : status.state().advice);
              }
              return DeadLetter.count(connection);
            });
    print(
        out -> {
          report.write(out, "puzzles");
          out.put("deadLetters", deadLetters);
        },
        () -> {
          report.printTable("");
          Stdout.line("\nDead letters: " + deadLetters);
        });
  }
}
