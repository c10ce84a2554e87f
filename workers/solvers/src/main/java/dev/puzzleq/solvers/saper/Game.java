package dev.puzzleq.solvers.saper;

import java.util.ArrayList;
import java.util.List;

/** A finished game. The transcript has the player's and the referee's lines in turn. */
public record Game(boolean won, int reveals, List<String> transcript) {
  public Game {
    transcript = List.copyOf(transcript);
  }

  /** Sets {@link Player} against a {@link Referee} that hides the bomb here. */
  public static Game play(Cell bomb) {
    Referee referee = new Referee(bomb);
    List<Reveal> history = new ArrayList<>();
    List<String> transcript = new ArrayList<>();
    while (true) {
      Move move = Player.next(history);
      transcript.add(move.line());
      if (move.mark()) {
        return new Game(referee.mark(move.row(), move.column()), history.size(), transcript);
      }
      int answer = referee.reveal(move.row(), move.column());
      transcript.add(Integer.toString(answer));
      history.add(new Reveal(move.row(), move.column(), answer));
    }
  }
}
