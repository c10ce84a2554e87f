package dev.puzzleq.contracts;

/** A whole contest text as one job. Every puzzle but saper takes it. */
public record ContestText(String puzzle, String input) implements Request<ContestText.Output> {

  public record Output(String output) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("output", output);
    }
  }

  @Override
  public void write(JsonOut out) {
    out.put("input", input);
  }

  @Override
  public Output readResult(Value result) {
    return new Output(result.get("output").asString());
  }
}
