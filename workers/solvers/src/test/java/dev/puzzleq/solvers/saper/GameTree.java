package dev.puzzleq.solvers.saper;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the best move by trying every safe reveal, the uninformative ones too. */
final class GameTree {
  static final List<Cell> CELLS =
      IntStream.range(0, 9).mapToObj(i -> new Cell(i / 3 + 1, i % 3 + 1)).toList();

  private record Line(Move move, int worst, int total) {}

  private static final Comparator<Line> BEST_FIRST =
      Comparator.comparingInt(Line::worst)
          .thenComparingInt(Line::total)
          .thenComparingInt(line -> -line.move().row())
          .thenComparingInt(line -> -line.move().column());

  private GameTree() {}

  static Move bestMove(List<Reveal> history) {
    return best(history).move();
  }

  static List<Cell> candidates(List<Reveal> history) {
    return CELLS.stream()
        .skip(1)
        .filter(bomb -> history.stream().allMatch(reveal -> fits(reveal, bomb)))
        .toList();
  }

  private static boolean fits(Reveal reveal, Cell bomb) {
    int distance =
        Math.max(Math.abs(reveal.row() - bomb.row()), Math.abs(reveal.column() - bomb.column()));
    return reveal.answer() == 1 ? distance == 1 : distance > 1;
  }

  private static Line best(List<Reveal> history) {
    List<Cell> candidates = candidates(history);
    if (candidates.size() == 1) {
      return new Line(new Move(true, candidates.get(0).row(), candidates.get(0).column()), 0, 0);
    }
    List<Cell> safe = new ArrayList<>(CELLS);
    safe.removeAll(candidates);
    history.forEach(reveal -> safe.remove(new Cell(reveal.row(), reveal.column())));
    return safe.stream().map(cell -> reveal(history, cell)).min(BEST_FIRST).orElseThrow();
  }

  private static Line reveal(List<Reveal> history, Cell cell) {
    int worst = 0;
    int total = 0;
    for (int answer = 0; answer <= 1; answer++) {
      Reveal reveal = new Reveal(cell.row(), cell.column(), answer);
      List<Reveal> longer = Stream.concat(history.stream(), Stream.of(reveal)).toList();
      int bombs = candidates(longer).size();
      if (bombs > 0) {
        Line rest = best(longer);
        worst = Math.max(worst, 1 + rest.worst());
        total += bombs + rest.total();
      }
    }
    return new Line(new Move(false, cell.row(), cell.column()), worst, total);
  }
}
