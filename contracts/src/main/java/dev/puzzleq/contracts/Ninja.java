package dev.puzzleq.contracts;

import java.util.List;
import java.util.Locale;

/** Asks for the earliest unseen crossing of a guarded hall. */
public record Ninja(int n, List<Guard> guards) implements Request<Ninja.Outcome> {
  public static final String PUZZLE = "ninja";

  public enum Facing {
    LEFT,
    BACK,
    RIGHT,
    FRONT;

    static Facing read(Value json) {
      return switch (json.asWord()) {
        case "left", "l" -> LEFT;
        case "back", "b" -> BACK;
        case "right", "r" -> RIGHT;
        case "front", "f" -> FRONT;
        default -> throw json.expected("left, back, right or front");
      };
    }
  }

  public record Guard(int row, int column, Facing facing) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("row", row)
          .put("column", column)
          .put("facing", facing.name().toLowerCase(Locale.ROOT));
    }

    static Guard read(Value json) {
      return new Guard(
          json.get("row").asInt(), json.get("column").asInt(), Facing.read(json.get("facing")));
    }
  }

  public sealed interface Outcome extends Message {
    default boolean succeeds() {
      return this instanceof Succeeds;
    }
  }

  /** The route starts in column {@code entry}. Each move, one of {@code B F L R W}, takes 2 s. */
  public record Succeeds(int seconds, int entry, String moves) implements Outcome {
    @Override
    public void write(JsonOut out) {
      out.put("succeeds", true).put("seconds", seconds).put("entry", entry).put("moves", moves);
    }
  }

  public record Fails() implements Outcome {
    @Override
    public void write(JsonOut out) {
      out.put("succeeds", false);
    }
  }

  public static Ninja read(Value json) {
    return new Ninja(json.get("n").asInt(), json.get("guards").asList(Guard::read));
  }

  @Override
  public String puzzle() {
    return PUZZLE;
  }

  @Override
  public void write(JsonOut out) {
    out.put("n", n).putList("guards", guards, JsonOut::add);
  }

  @Override
  public Outcome readResult(Value result) {
    if (!result.get("succeeds").asBoolean()) {
      return new Fails();
    }
    return new Succeeds(
        result.get("seconds").asInt(), result.get("entry").asInt(), result.get("moves").asString());
  }
}
