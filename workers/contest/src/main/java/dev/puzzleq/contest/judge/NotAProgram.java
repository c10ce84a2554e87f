package dev.puzzleq.contest.judge;

/** A submission that cannot be built. Its student fails every test, and the others go on. */
final class NotAProgram extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Finding outcome;

  NotAProgram(String why) {
    this(new Finding(Verdict.DOES_NOT_COMPILE, why));
  }

  NotAProgram(Finding outcome) {
    super(outcome.note());
    this.outcome = outcome;
  }

  Finding outcome() {
    return outcome;
  }
}
