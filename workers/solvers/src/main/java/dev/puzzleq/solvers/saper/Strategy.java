package dev.puzzleq.solvers.saper;

/**
 * The best move for every set of cells that could hold the bomb. The set is all that matters: a
 * cell revealed earlier cannot split it again, so it is never chosen.
 */
final class Strategy {
  /** The cell to play, and the reveals still to come: at worst, and summed over the candidates. */
  private record Plan(int cell, int worst, int total) {
    boolean beats(Plan other) {
      return worst != other.worst ? worst < other.worst : total < other.total;
    }
  }

  /** For the sets that no safe reveal can split, none of which arises in a game. */
  private static final Plan STUCK = new Plan(-1, Board.CELLS, 0);

  private static final Plan[] PLANS = planAll();

  private Strategy() {}

  static Move move(int candidates) {
    Cell cell = Board.cell(PLANS[candidates].cell());
    return new Move(Integer.bitCount(candidates) == 1, cell.row(), cell.column());
  }

  /** How many more reveals the best player needs, at worst, to single out one of these cells. */
  static int revealsLeft(int candidates) {
    return PLANS[candidates].worst();
  }

  /** A subset is a smaller number than its set, so counting upwards plans it first. */
  private static Plan[] planAll() {
    Plan[] plans = new Plan[1 << Board.CELLS];
    for (int candidates = 1; candidates < plans.length; candidates++) {
      plans[candidates] =
          Integer.bitCount(candidates) == 1
              ? new Plan(Integer.numberOfTrailingZeros(candidates), 0, 0)
              : bestReveal(candidates, plans);
    }
    return plans;
  }

  /** Starts from the last cell, so that a tie goes to the higher row and then the higher column. */
  private static Plan bestReveal(int candidates, Plan[] plans) {
    Plan best = STUCK;
    for (int cell = Board.CELLS - 1; cell >= 0; cell--) {
      int near = candidates & Board.neighbours(cell);
      int far = candidates & ~near;
      if (!Board.has(candidates, cell) && near != 0 && far != 0) {
        int worst = 1 + Math.max(plans[near].worst(), plans[far].worst());
        int total = Integer.bitCount(candidates) + plans[near].total() + plans[far].total();
        Plan plan = new Plan(cell, worst, total);
        best = plan.beats(best) ? plan : best;
      }
    }
    return best;
  }
}
