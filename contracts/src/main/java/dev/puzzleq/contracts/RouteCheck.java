package dev.puzzleq.contracts;

/**
 * Checks someone's route through a ninja hall. The route starts in column {@code entry}, and has
 * one of {@code B F L R W} for each two seconds.
 */
public record RouteCheck(Ninja hall, int entry, String moves)
    implements Request<RouteCheck.Verdict> {

  public sealed interface Verdict extends Message {
    default boolean correct() {
      return this instanceof Crossed;
    }
  }

  /** The route is correct and takes so many seconds. The best route takes {@code earliest}. */
  public record Crossed(int seconds, int earliest) implements Verdict {
    @Override
    public void write(JsonOut out) {
      out.put("correct", true).put("seconds", seconds).put("earliest", earliest);
    }
  }

  /**
   * The route's first fault.
   *
   * @param move counted from 1; 0 for a bad entry, and one past the last move for a route that
   *     stops short
   */
  public record Fault(int move, String message) implements Verdict {
    @Override
    public void write(JsonOut out) {
      out.put("correct", false)
          .put("fault", fault -> fault.put("move", move).put("message", message));
    }
  }

  public static RouteCheck read(Value json) {
    Value check = json.get("check");
    return new RouteCheck(
        Ninja.read(check), check.get("entry").asInt(), check.get("moves").asString());
  }

  @Override
  public String puzzle() {
    return Ninja.PUZZLE;
  }

  @Override
  public void write(JsonOut out) {
    out.put(
        "check",
        check -> {
          hall.write(check);
          check.put("entry", entry).put("moves", moves);
        });
  }

  @Override
  public Verdict readResult(Value result) {
    if (result.get("correct").asBoolean()) {
      return new Crossed(result.get("seconds").asInt(), result.get("earliest").asInt());
    }
    Value fault = result.get("fault");
    return new Fault(fault.get("move").asInt(), fault.get("message").asString());
  }
}
