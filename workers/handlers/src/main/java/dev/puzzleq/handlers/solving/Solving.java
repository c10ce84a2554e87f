package dev.puzzleq.handlers.solving;

import dev.puzzleq.contracts.Check;
import dev.puzzleq.contracts.ContestText;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.solvers.Grade;
import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Text;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs solvers on behalf of handlers, and turns a solver's complaint into an error reply. */
public final class Solving {
  private Solving() {}

  public static Message run(Supplier<Message> solver) {
    return run("", solver);
  }

  /** For a request whose fields lie inside an object: the prefix, such as "check.", names it. */
  public static Message run(String fieldPrefix, Supplier<Message> solver) {
    try {
      return solver.get();
    } catch (RuleViolation broken) {
      ErrorCode code = broken.overLimit() ? ErrorCode.LIMIT_EXCEEDED : ErrorCode.INVALID_REQUEST;
      String field = fieldPrefix + broken.path();
      String where =
          broken.line() > 0 ? "line " + broken.line() + ", column " + broken.column() + ": " : "";
      throw new Rejection(code, field, where + broken.getMessage(), broken.line(), broken.column());
    }
  }

  /** Whether the request is for {@link #text}. */
  public static boolean hasText(Value request) {
    return request.sets("input") || request.sets("check");
  }

  /**
   * Solves the request's contest text, or grades the output that comes with it.
   *
   * @param otherForms the fields that mark the puzzle's other requests, which must be unset
   */
  public static Message text(
      Value request, BiConsumer<Text, Consumer<String>> solver, String... otherForms) {
    String form = request.oneOf("input", "check");
    refuseBeside(request, form, otherForms);
    return form.equals("input")
        ? run(() -> solve(request, solver))
        : run("check.", () -> check(request.get("check"), solver));
  }

  /** Refuses a request that sets the field {@code form} and also one of the others. */
  public static void refuseBeside(Value request, String form, String... others) {
    for (String other : others) {
      request.oneOf(other, form);
    }
  }

  public static Check.Score score(Grade grade) {
    Check.Fault fault =
        grade
            .fault()
            .map(it -> new Check.Fault(it.answer(), it.line(), it.column(), it.message()))
            .orElse(null);
    return new Check.Score(grade.answers(), grade.right(), fault);
  }

  private static Message solve(Value request, BiConsumer<Text, Consumer<String>> solver) {
    var output = new StringBuilder();
    solver.accept(
        Text.job(request.get("input").asString()),
        new Limited(line -> output.append(line).append('\n')));
    return new ContestText.Output(output.toString());
  }

  private static Message check(Value check, BiConsumer<Text, Consumer<String>> solver) {
    Text input = Text.job(check.get("input").asString());
    Text output = Text.of(check.get("output").asString());
    return score(Grade.of((in, lines) -> solver.accept(in, new Limited(lines)), input, output));
  }

  /** Ends the job once the solver's lines are more than a record could hold. */
  private static final class Limited implements Consumer<String> {
    private final Consumer<String> lines;
    private long characters;

    Limited(Consumer<String> lines) {
      this.lines = lines;
    }

    @Override
    public void accept(String line) {
      characters += line.length() + 1;
      if (characters > TopicInfo.MAX_RECORD_BYTES) {
        throw new Rejection(
            ErrorCode.LIMIT_EXCEEDED,
            "the text's answers are too large for one record; split the text into several jobs");
      }
      lines.accept(line);
    }
  }
}
