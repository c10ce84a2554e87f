package dev.puzzleq.contracts;

import org.jspecify.annotations.Nullable;

/**
 * Grades someone's output for a contest text. Every puzzle but saper takes it. A wrong output gets
 * a {@link Score}; only a faulty input fails the job.
 */
public record Check(String puzzle, String input, String output) implements Request<Check.Score> {

  /**
   * How the output compares with the right one.
   *
   * @param answers how many lines the right output has
   * @param right how many of those the output has in their places
   * @param fault the first difference, or null if the output is correct
   */
  public record Score(long answers, long right, @Nullable Fault fault) implements Message {
    public boolean correct() {
      return fault == null;
    }

    @Override
    public void write(JsonOut out) {
      out.put("correct", correct()).put("answers", answers).put("right", right);
      if (fault != null) {
        out.put("fault", fault);
      }
    }
  }

  /** The answer that differs and its place in the output, all counted from 1. */
  public record Fault(long answer, int line, int column, String message) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("answer", answer).put("line", line).put("column", column).put("message", message);
    }

    static Fault read(Value json) {
      return new Fault(
          json.get("answer").asLong(),
          json.get("line").asInt(),
          json.get("column").asInt(),
          json.get("message").asString());
    }
  }

  @Override
  public void write(JsonOut out) {
    out.put("check", check -> check.put("input", input).put("output", output));
  }

  @Override
  public Score readResult(Value result) {
    return new Score(
        result.get("answers").asLong(),
        result.get("right").asLong(),
        result.has("fault") ? Fault.read(result.get("fault")) : null);
  }
}
