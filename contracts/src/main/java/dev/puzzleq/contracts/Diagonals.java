package dev.puzzleq.contracts;

import java.util.Arrays;
import java.util.List;

/** For each number of diagonals, the smallest polygon that has at least that many. */
public record Diagonals(List<Long> diagonals) implements Request<Diagonals.Sides> {
  public static final String PUZZLE = "diagonals";

  public record Sides(List<Long> sides, long sum) implements Message {
    @Override
    public void write(JsonOut out) {
      out.putList("sides", sides, JsonOut::add).put("sum", sum);
    }
  }

  public static Diagonals of(long... diagonals) {
    return new Diagonals(Arrays.stream(diagonals).boxed().toList());
  }

  public static Diagonals read(Value json) {
    return new Diagonals(json.get("diagonals").asList(Value::asLong));
  }

  @Override
  public String puzzle() {
    return PUZZLE;
  }

  @Override
  public void write(JsonOut out) {
    out.putList("diagonals", diagonals, JsonOut::add);
  }

  @Override
  public Sides readResult(Value result) {
    return new Sides(result.get("sides").asList(Value::asLong), result.get("sum").asLong());
  }
}
