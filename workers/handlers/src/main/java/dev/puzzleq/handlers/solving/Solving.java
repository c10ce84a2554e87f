package dev.puzzleq.handlers.solving;

import dev.puzzleq.contracts.ContestText;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.internal.Message;
import dev.puzzleq.contracts.internal.Value;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.solvers.RuleViolation;
import dev.puzzleq.solvers.Text;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs solvers on behalf of handlers. */
public final class Solving {
  private Solving() {}

  /** The one place where a solver's complaint gets its error code. */
  public static Message run(Supplier<Message> solver) {
    try {
      return solver.get();
    } catch (RuleViolation broken) {
      ErrorCode code = broken.overLimit() ? ErrorCode.LIMIT_EXCEEDED : ErrorCode.INVALID_REQUEST;
      String where =
          broken.line() > 0 ? "line " + broken.line() + ", column " + broken.column() + ": " : "";
      throw new Rejection(
          code, broken.path(), where + broken.getMessage(), broken.line(), broken.column());
    }
  }

  /** Solves the request's contest text, which must not come with the fields of another form. */
  public static Message text(
      Value request, BiConsumer<Text, Consumer<String>> solver, String... otherForm) {
    for (String field : otherForm) {
      request.oneOf(field, "input");
    }
    var output = new StringBuilder();
    Consumer<String> lines =
        line -> {
          if (output.append(line).append('\n').length() > TopicInfo.MAX_RECORD_BYTES) {
            throw new Rejection(
                ErrorCode.LIMIT_EXCEEDED,
                "the output is too large for one reply; split the text into several jobs");
          }
        };
    return run(
        () -> {
          solver.accept(Text.job(request.get("input").asString()), lines);
          return new ContestText.Output(output.toString());
        });
  }
}
