package dev.puzzleq.solvers.dice;

/** A die's orientation, as the dots on three faces. Opposite faces add up to 7. */
record Die(int top, int south, int west) {
  static final Die START = new Die(1, 2, 3);

  /** Four rolls one way change nothing, so one roll west is three east, and south likewise. */
  Die after(Leg leg) {
    Die die = this;
    for (int rolls = Math.floorMod(leg.dx(), 4); rolls > 0; rolls--) {
      die = new Die(die.west, die.south, 7 - die.top);
    }
    for (int rolls = Math.floorMod(leg.dy(), 4); rolls > 0; rolls--) {
      die = new Die(die.south, 7 - die.top, die.west);
    }
    return die;
  }
}
