package dev.puzzleq.contest.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.Check;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One program's verdicts, as a report for people and as JSON. */
public final class Scorecard {
  record Row(Trial trial, Finding outcome) implements Message {
    boolean passed() {
      return outcome.verdict() == Verdict.ACCEPTED;
    }

    Stream<String> reasons() {
      return Stream.concat(outcome.transcript().stream(), Stream.of(outcome.note()))
          .filter(line -> !line.isEmpty() && !passed())
          .map(line -> "  " + line);
    }

    @Override
    public void write(JsonOut out) {
      trial.identify(out);
      out.put("verdict", outcome.verdict().words())
          .putList("transcript", outcome.transcript(), JsonOut::add);
      if (!outcome.note().isEmpty()) {
        out.put("note", outcome.note());
      }
      Check.Fault fault = outcome.fault();
      if (fault != null) {
        out.put("fault", fault);
      }
    }
  }

  private final String student;
  private final Exam exam;
  private final List<Row> rows;

  Scorecard(String student, Exam exam, List<Row> rows) {
    this.student = student;
    this.exam = exam;
    this.rows = rows;
  }

  public boolean passedAll() {
    return passed() == rows.size();
  }

  /** A line for each test, the reasons under each that failed, and the total. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Row row : rows) {
      lines.add(row.trial().name() + ": " + row.outcome().verdict().words());
      row.reasons().forEach(lines::add);
    }
    lines.add(total());
    return lines;
  }

  /** The student's total, and the first test that failed with its reasons. */
  public List<String> summary() {
    String total = student + ": " + total();
    for (Row row : rows) {
      if (!row.passed()) {
        Verdict verdict = row.outcome().verdict();
        String test = verdict == Verdict.DOES_NOT_COMPILE ? "" : row.trial().name() + ": ";
        return Stream.concat(Stream.of(total + "; " + test + verdict.words()), row.reasons())
            .toList();
      }
    }
    return List.of(total);
  }

  public String json(boolean withStudent) {
    Message card =
        out -> {
          if (withStudent) {
            out.put("student", student);
          }
          if (exam.isLive()) {
            out.put("won", passed()).put("played", rows.size()).put("seed", exam.seed());
          } else {
            out.put("passed", passed()).put("total", rows.size());
          }
          out.putList(exam.isLive() ? "games" : "tests", rows, JsonOut::add);
        };
    return new String(JsonOut.bytes(card), UTF_8);
  }

  String student() {
    return student;
  }

  List<Row> rows() {
    return rows;
  }

  long passed() {
    return rows.stream().filter(Row::passed).count();
  }

  private String total() {
    return (exam.isLive() ? "won " : "passed ") + passed() + " of " + rows.size();
  }
}
