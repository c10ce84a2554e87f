package dev.puzzleq.contracts;

/** Rolls a die along a route such as {@code 5X-YYX+Y}. */
public record Dice(String route) implements Request<Dice.Position> {
  public static final String PUZZLE = "dice";

  public record Position(long x, long y, int dots) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("x", x).put("y", y).put("dots", dots);
    }
  }

  public static Dice read(Value json) {
    return new Dice(json.get("route").asString());
  }

  @Override
  public String puzzle() {
    return PUZZLE;
  }

  @Override
  public void write(JsonOut out) {
    out.put("route", route);
  }

  @Override
  public Position readResult(Value result) {
    return new Position(
        result.get("x").asLong(), result.get("y").asLong(), result.get("dots").asInt());
  }
}
