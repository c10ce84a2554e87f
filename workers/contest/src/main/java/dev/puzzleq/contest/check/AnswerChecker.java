package dev.puzzleq.contest.check;

import dev.puzzleq.contest.files.Answers;
import dev.puzzleq.contest.files.Input;
import dev.puzzleq.contest.files.Spool;
import dev.puzzleq.contracts.Check;
import dev.puzzleq.handlers.solving.Solving;
import dev.puzzleq.solvers.Grade;
import dev.puzzleq.solvers.Text;
import java.util.List;
import java.util.function.Consumer;

/**
 * Solves a contest text once, and compares outputs with its answers. The comparing is done here
 * even if the workers did the solving, so neither file has to fit a Kafka record.
 */
public final class AnswerChecker implements Checker {
  private final Spool rightAnswers = new Spool();

  public AnswerChecker(Consumer<Answers> solve) {
    try {
      solve.accept(new Answers(rightAnswers::add, null));
    } catch (RuntimeException failure) {
      rightAnswers.close();
      throw failure;
    }
  }

  @Override
  public GradedOutput check(Input output) {
    Check.Score score = output.grade(this::score);
    String points = score.right() + " of " + score.answers() + " right";
    Check.Fault fault = score.fault();
    if (fault == null) {
      return new GradedOutput(output, true, List.of("correct"), points, score);
    }
    return new GradedOutput(
        output,
        false,
        List.of(output.place(fault.line(), fault.column()) + ": " + fault.message(), points),
        points + "; " + describe(fault),
        score);
  }

  /** Several threads may score at once. */
  public Check.Score score(Text output) {
    return Solving.score(Grade.of(rightAnswers, output));
  }

  /** Roughly the bytes of the right output. */
  public long size() {
    return rightAnswers.size();
  }

  public static String describe(Check.Fault fault) {
    return "line " + fault.line() + ", column " + fault.column() + ": " + fault.message();
  }

  @Override
  public void close() {
    rightAnswers.close();
  }
}
