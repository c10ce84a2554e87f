package dev.puzzleq.contest.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Message;
import dev.puzzleq.contracts.SaperReferee.Cell;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The games of one program, as a report for people and as JSON. */
public final class Scorecard {
  /** A game with no bomb is the one against the adversary. */
  record Game(Optional<Cell> bomb, Verdict verdict, List<String> transcript) implements Message {
    @Override
    public void write(JsonOut out) {
      bomb.ifPresentOrElse(cell -> out.put("bomb", cell), () -> out.put("adversary", true));
      out.put("verdict", verdict.words()).putList("transcript", transcript, JsonOut::add);
    }
  }

  private final long seed;
  private final List<Game> games;

  Scorecard(long seed, List<Game> games) {
    this.seed = seed;
    this.games = games;
  }

  public boolean wonAll() {
    return won() == games.size();
  }

  /** A line for each game, the transcript under each lost game, and the total. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Game game : games) {
      String board =
          game.bomb()
              .map(cell -> "bomb at (" + cell.row() + "," + cell.column() + ")")
              .orElse("adversary");
      lines.add(board + ": " + game.verdict().words());
      if (game.verdict() != Verdict.ACCEPTED) {
        game.transcript().forEach(line -> lines.add("  " + line));
      }
      if (game.verdict() == Verdict.TIME_LIMIT && game.transcript().isEmpty()) {
        lines.add("  no line arrived; does the program flush its output?");
      }
    }
    lines.add("won " + won() + " of " + games.size());
    return lines;
  }

  public String json() {
    Message card =
        out ->
            out.put("won", won())
                .put("played", games.size())
                .put("seed", seed)
                .putList("games", games, JsonOut::add);
    return new String(JsonOut.bytes(card), UTF_8);
  }

  private long won() {
    return games.stream().filter(game -> game.verdict() == Verdict.ACCEPTED).count();
  }
}
