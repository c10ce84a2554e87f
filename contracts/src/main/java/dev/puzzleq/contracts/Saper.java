package dev.puzzleq.contracts;

import java.util.List;

/** The jobs about finding the bomb. A game lives with the caller, not on a worker. */
public sealed interface Saper<R> extends Request<R> {
  String PUZZLE = "saper";

  @Override
  default String puzzle() {
    return PUZZLE;
  }

  static Saper<?> read(Value json) {
    if (!json.sets("bomb")) {
      return new NextMove(json.get("history").asList(Reveal::read));
    }
    Value bomb = json.get("bomb");
    if (json.has("history")) { // an empty one too, since that asks for the first move
      throw bomb.cannotGoWith("history");
    }
    return new Play(bomb.get("row").asInt(), bomb.get("column").asInt());
  }

  /** Asks for the best move after these reveals. */
  record NextMove(List<Reveal> history) implements Saper<Move> {
    @Override
    public void write(JsonOut out) {
      out.putList("history", history, JsonOut::add);
    }

    @Override
    public Move readResult(Value result) {
      return new Move(
          result.get("action").asString(),
          result.get("row").asInt(),
          result.get("column").asInt(),
          result.get("line").asString());
    }
  }

  /** Has the worker play a whole game with the bomb on this cell. */
  record Play(int row, int column) implements Saper<Game> {
    @Override
    public void write(JsonOut out) {
      out.put("bomb", bomb -> bomb.put("row", row).put("column", column));
    }

    @Override
    public Game readResult(Value result) {
      return new Game(
          result.get("won").asBoolean(),
          result.get("reveals").asInt(),
          result.get("transcript").asList(Value::asString));
    }
  }

  record Reveal(int row, int column, int answer) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("row", row).put("column", column).put("answer", answer);
    }

    static Reveal read(Value json) {
      return new Reveal(
          json.get("row").asInt(), json.get("column").asInt(), json.get("answer").asInt());
    }
  }

  /** The action is {@code reveal} or {@code mark}; the line is the move as a referee reads it. */
  record Move(String action, int row, int column, String line) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("action", action).put("row", row).put("column", column).put("line", line);
    }
  }

  record Game(boolean won, int reveals, List<String> transcript) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("won", won).put("reveals", reveals).putList("transcript", transcript, JsonOut::add);
    }
  }
}
