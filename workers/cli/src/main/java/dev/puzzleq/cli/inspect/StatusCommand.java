package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.Connection;
import dev.puzzleq.cli.Stdout;
import dev.puzzleq.handlers.Puzzles;
import java.util.concurrent.atomic.AtomicLong;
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
              // Offsets would count each transaction's marker as well.
              var count = new AtomicLong();
              connection.scan(
                  connection.topics().deadLetters(),
                  DeadLetter.AT_ONCE,
                  unused -> count.incrementAndGet());
              return count.get();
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
