package dev.puzzleq.contracts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Has a worker referee someone's game of saper. Workers keep no game, so each job has all the lines
 * that the player has written so far.
 *
 * @param bomb the board to play, or null for the adversary, against which luck never wins
 */
public record SaperReferee(List<String> moves, @Nullable Cell bomb)
    implements Request<SaperReferee.Ruling> {

  /** A place on the board, counted from 1. */
  public record Cell(int row, int column) implements Message {
    @Override
    public void write(JsonOut out) {
      out.put("row", row).put("column", column);
    }
  }

  /**
   * The state of the game after the moves.
   *
   * @param answers one for each reveal: 0, 1, or -1 for an illegal reveal
   * @param verdict {@code playing}, {@code accepted}, {@code wrong mark}, {@code illegal reveal} or
   *     {@code bad line}
   * @param bomb null while the game goes on; then a cell that agrees with the answers and verdict
   */
  public record Ruling(List<Integer> answers, String verdict, @Nullable Cell bomb)
      implements Message {
    public boolean isOver() {
      return !verdict.equals("playing");
    }

    @Override
    public void write(JsonOut out) {
      out.putList("answers", answers, (list, answer) -> list.add(answer.longValue()))
          .put("verdict", verdict);
      if (bomb != null) {
        out.put("bomb", bomb);
      }
    }
  }

  public static SaperReferee adversary(List<String> moves) {
    return new SaperReferee(moves, null);
  }

  public static SaperReferee read(Value json) {
    Value referee = json.get("referee");
    if (json.has("history")) { // an empty one too, since that asks for the first move
      throw referee.cannotGoWith("history");
    }
    return new SaperReferee(referee.get("moves").asList(Value::asString), readBomb(referee));
  }

  @Override
  public String puzzle() {
    return Saper.PUZZLE;
  }

  @Override
  public void write(JsonOut out) {
    out.put(
        "referee",
        referee -> {
          referee.putList("moves", moves, JsonOut::add);
          if (bomb != null) {
            referee.put("bomb", bomb);
          }
        });
  }

  @Override
  public Ruling readResult(Value result) {
    return new Ruling(
        result.get("answers").asList(Value::asInt),
        result.get("verdict").asString(),
        readBomb(result));
  }

  private static @Nullable Cell readBomb(Value json) {
    if (!json.has("bomb")) {
      return null;
    }
    Value bomb = json.get("bomb");
    return new Cell(bomb.get("row").asInt(), bomb.get("column").asInt());
  }
}
