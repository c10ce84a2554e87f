package dev.puzzleq.solvers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.function.Executable;

/** Assertions on how a solver refuses a request. Each returns the violation for a closer look. */
public final class Violations {
  private Violations() {}

  public static RuleViolation assertInvalid(String path, Executable request) {
    return assertRefused(path, false, request);
  }

  public static RuleViolation assertOverLimit(String path, Executable request) {
    return assertRefused(path, true, request);
  }

  private static RuleViolation assertRefused(String path, boolean overLimit, Executable request) {
    RuleViolation violation = assertThrows(RuleViolation.class, request);
    assertThat(violation.path()).isEqualTo(path);
    assertThat(violation.overLimit()).as("over the limit").isEqualTo(overLimit);
    return violation;
  }
}
