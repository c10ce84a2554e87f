package dev.puzzleq.contest.judge;

import dev.puzzleq.contracts.internal.Printable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.io.ByteOrderMark;

/** The lines of the CSV file. */
public final class Marks {
  /** Where a formula could begin. In many countries a spreadsheet splits cells at semicolons. */
  private static final Pattern FORMULA = Pattern.compile("(^|;)(?=[\\s\"]*[=+\\-@])");

  private Marks() {}

  /** Begins with a byte-order mark, without which Excel does not read UTF-8. */
  public static String header(Exam exam) {
    return ByteOrderMark.UTF_BOM
        + line(Stream.of("student", "passed", "total"), exam.trials().stream().map(Trial::name));
  }

  public static String row(Scorecard card) {
    return line(
        Stream.of(
            card.student(), String.valueOf(card.passed()), String.valueOf(card.rows().size())),
        card.rows().stream().map(row -> row.outcome().verdict().words()));
  }

  private static String line(Stream<String> first, Stream<String> tests) {
    return CSVFormat.RFC4180.format(
        Stream.concat(first, tests)
            .map(cell -> FORMULA.matcher(Printable.of(cell)).replaceAll("$1'"))
            .toArray());
  }
}
