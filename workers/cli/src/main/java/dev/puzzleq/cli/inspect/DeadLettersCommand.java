package dev.puzzleq.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.cli.common.TimeSpan;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "dead-letters",
    description = "List the jobs that were not JSON or that made a solver fail, newest last.",
    footer = {
      "  puzzleq dead-letters --last 10",
      "  puzzleq dead-letters --since 1h --as-jobs | puzzleq submit"
    })
public final class DeadLettersCommand extends Inspection {
  private static final int DEFAULT_LAST = 1000;
  private static final int JSON_CHARACTERS = 1000;
  private static final int TABLE_CHARACTERS = 30;
  private static final int LISTED_HEADERS = 32;

  @Option(
      names = "--last",
      paramLabel = "N",
      description = "How many to list (default: 1000, and all with --as-jobs).")
  @Nullable Integer last;

  @Option(
      names = "--since",
      paramLabel = "DURATION",
      converter = TimeSpan.class,
      description = "Only the letters of this last stretch of time, such as 1h.")
  @Nullable Duration since;

  @Option(
      names = "--as-jobs",
      fallbackValue = "true",
      description = "Print the letters that are whole JSON objects as jobs for `submit`.")
  boolean asJobs;

  private final Report report =
      new Report(
          "time", "topic", "partition", "offset", "key", "bytes", "value", "error", "headers");
  private long seen;
  private long unreadable;

  @Override
  public void run() {
    if (asJobs || json) {
      Stderr.keepOutOfData();
    }
    int most =
        last == null && asJobs
            ? Integer.MAX_VALUE
            : KafkaOptions.within("--last", requireNonNullElse(last, DEFAULT_LAST), 1, 1_000_000);
    Instant from = since == null ? Instant.MIN : Instant.now().minus(since);
    long total = Connection.use(kafka, connection -> takeLast(most, from, connection));
    if (asJobs) {
      Stdout.flush();
      if (unreadable > 0) {
        Exit.say("left out " + unreadable + " that were cut or are not JSON objects");
      }
      return;
    }
    print(
        out -> report.write(out.put("total", total), "deadLetters"),
        () -> {
          report.printTable("No dead letters.");
          if (total > most) {
            Stdout.line("\nThe last " + most + " of " + total + "; --last lists more.");
          }
        });
  }

  /** Letters can be large, so the last few are found by counting first. Returns the count. */
  private long takeLast(int most, Instant from, Connection connection) {
    long total = DeadLetter.count(connection, from);
    DeadLetter.forEach(
        connection,
        from,
        letter -> {
          boolean wanted = ++seen > total - most && seen <= total;
          if (wanted && asJobs) {
            letter.asJob(connection.topics()).ifPresentOrElse(Stdout::line, () -> unreadable++);
          } else if (wanted) {
            report.add(row(letter));
          }
        });
    return total;
  }

  private Object[] row(DeadLetter letter) {
    return new Object[] {
      letter.time(),
      letter.text(HeaderNames.DEAD_TOPIC),
      letter.number(HeaderNames.DEAD_PARTITION),
      letter.number(HeaderNames.DEAD_OFFSET),
      Report.text(letter.record().key()),
      Math.max(0, letter.record().serializedValueSize()),
      start(letter.record().value()),
      letter.text(HeaderNames.DEAD_MESSAGE),
      json ? headers(letter) : Report.ABSENT
    };
  }

  private Report headers(DeadLetter letter) {
    var headers = new Report("name", "value");
    letter.jobHeaders().stream()
        .limit(LISTED_HEADERS)
        .forEach(
            each -> headers.add(Printable.cut(each.key(), JSON_CHARACTERS), start(each.value())));
    return headers;
  }

  private String start(byte @Nullable [] bytes) {
    return Printable.cut(Report.text(bytes), json ? JSON_CHARACTERS : TABLE_CHARACTERS);
  }
}
