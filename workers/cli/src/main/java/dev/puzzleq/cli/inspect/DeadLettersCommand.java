package dev.puzzleq.cli.inspect;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.contracts.internal.Printable;
import java.util.ArrayDeque;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dead-letters",
    description = "List the jobs that were not JSON or that made a solver fail, newest last.",
    footer = "  puzzleq dead-letters --last 10")
public final class DeadLettersCommand extends Inspection {
  @Option(names = "--last", paramLabel = "N", description = "How many to list (default: 1000).")
  int last = 1000;

  @Override
  public void run() {
    KafkaOptions.within("--last", last, 1, 1_000_000);
    var letters = new ArrayDeque<DeadLetter>();
    long total =
        Connection.use(kafka, connection -> DeadLetter.readLast(connection, last, letters));
    var report =
        new Report("time", "topic", "partition", "offset", "key", "bytes", "value", "error");
    for (DeadLetter letter : letters) {
      String value = json ? letter.valueStart() : Printable.cut(letter.valueStart(), 30);
      report.add(
          letter.time(),
          letter.topic(),
          letter.partition(),
          letter.offset(),
          letter.key(),
          letter.bytes(),
          value,
          letter.error());
    }
    print(
        out -> report.write(out.put("total", total), "deadLetters"),
        () -> {
          report.printTable("No dead letters.");
          if (total > letters.size()) {
            Stdout.line("\nThe last " + letters.size() + " of " + total + "; --last lists more.");
          }
        });
  }
}
