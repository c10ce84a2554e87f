package dev.puzzleq.cli.inspect;

import static java.util.Objects.requireNonNullElse;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.KafkaOptions;
import dev.puzzleq.cli.common.Stderr;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.cli.common.TimeSpan;
import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.internal.Printable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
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

  private long seen;
  private long unreadable;

  @Override
  public void run() {
    if (asJobs || json) {
      Stderr.keepOutOfData();
    }
    int count = KafkaOptions.within("--last", requireNonNullElse(last, DEFAULT_LAST), 1, 1_000_000);
    Instant from = since == null ? Instant.MIN : Instant.now().minus(since);
    Predicate<DeadLetter> recent = letter -> !letter.time().isBefore(from);
    if (asJobs) {
      Connection.use(kafka, connection -> printJobs(connection, recent));
      Stdout.flush();
      if (unreadable > 0) {
        Exit.say("left out " + unreadable + " that were cut or are not JSON objects");
      }
    } else {
      list(Connection.use(kafka, connection -> lastRows(connection, recent, count)));
    }
  }

  /** Jobs can be large, so the last few are found by counting first rather than by holding them. */
  private long printJobs(Connection connection, Predicate<DeadLetter> recent) {
    long skipped = last == null ? 0 : DeadLetter.count(connection, recent) - last;
    DeadLetter.forEach(
        connection,
        letter -> {
          if (recent.test(letter) && ++seen > skipped) {
            letter.asJob(connection.topics()).ifPresentOrElse(Stdout::line, () -> unreadable++);
          }
        });
    return seen;
  }

  private Deque<Object[]> lastRows(Connection connection, Predicate<DeadLetter> recent, int count) {
    var rows = new ArrayDeque<Object[]>();
    DeadLetter.forEach(
        connection,
        letter -> {
          if (recent.test(letter)) {
            rows.addLast(row(letter));
            if (++seen > count) {
              rows.removeFirst();
            }
          }
        });
    return rows;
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

  private void list(Deque<Object[]> rows) {
    var report =
        new Report(
            "time", "topic", "partition", "offset", "key", "bytes", "value", "error", "headers");
    rows.forEach(report::add);
    print(
        out -> report.write(out.put("total", seen), "deadLetters"),
        () -> {
          report.printTable("No dead letters.");
          if (seen > rows.size()) {
            Stdout.line("\nThe last " + rows.size() + " of " + seen + "; --last lists more.");
          }
        });
  }
}
