package dev.puzzleq.benchmarks.micro;

import dev.puzzleq.contracts.Ninja;
import java.util.List;
import java.util.Optional;

/** The baseline for ninja: a breadth-first search over (square, step modulo 8), on flat arrays. */
final class PlainSearch {
  private static final String MOVES = "BLRFW";
  private static final List<Ninja.Facing> TURNS = List.of(Ninja.Facing.values());

  private PlainSearch() {}

  /** The moves of an earliest route. */
  static Optional<String> cross(Ninja hall) {
    int side = 2 * hall.n() + 1;
    byte[] barred = barred(hall, side);
    int[] shift = {side, -1, 1, -side, 0};
    var cameBy = new byte[side * side * 8];
    var queue = new int[cameBy.length];
    int tail = 0;
    for (int column = 1; column < side; column += 2) {
      cameBy[column * 8] = -1;
      queue[tail++] = column * 8;
    }
    for (int head = 0; head < tail; head++) {
      int square = queue[head] / 8;
      int step = queue[head] % 8;
      int turn = 1 << (step / 2);
      if (square >= side * (side - 1)) {
        return Optional.of(route(queue[head], cameBy, shift));
      }
      for (int move = 0; move < shift.length && (barred[square] & turn) == 0; move++) {
        int to = square + shift[move];
        int state = to * 8 + (step + 1) % 8;
        if (to >= 0 && (barred[to] & turn) == 0 && cameBy[state] == 0) {
          cameBy[state] = (byte) (move + 1);
          queue[tail++] = state;
        }
      }
    }
    return Optional.empty();
  }

  private static String route(int end, byte[] cameBy, int[] shift) {
    var moves = new StringBuilder();
    for (int state = end;
        cameBy[state] > 0;
        state = (state / 8 - shift[cameBy[state] - 1]) * 8 + (state + 7) % 8) {
      moves.append(MOVES.charAt(cameBy[state] - 1));
    }
    return moves.reverse().toString();
  }

  /** For each square, a bit for each of the four turns in which it cannot be used. */
  private static byte[] barred(Ninja hall, int side) {
    var barred = new byte[side * side];
    for (int row = 0; row < side; row++) {
      for (int column = 0; column < side; column += row % 2 == 0 ? 2 : side - 1) {
        barred[row * side + column] = 15;
      }
    }
    for (Ninja.Guard guard : hall.guards()) {
      for (int turn = 0; turn < 4; turn++) {
        int facing = (TURNS.indexOf(guard.facing()) + turn) % 4;
        int down = facing == 1 ? 1 : facing == 3 ? -1 : 0;
        int across = facing == 2 ? 1 : facing == 0 ? -1 : 0;
        for (int row = guard.row(), column = guard.column();
            Math.min(row, column) > 0 && Math.max(row, column) < side - 1;
            row += down, column += across) {
          barred[row * side + column] |= (byte) (1 << turn);
        }
      }
    }
    return barred;
  }
}
