package dev.puzzleq.contest.sandbox;

import java.time.Duration;

/** What one run may use, with all of its processes together. */
public record Allowance(Duration cpu, int megabytes) {
  /** The limit that stopped a run. */
  public enum Kind {
    CPU,
    CLOCK,
    MEMORY,
    OUTPUT
  }

  /** The bound for a program that waits. */
  public Duration clock() {
    return cpu.multipliedBy(3).plusSeconds(2);
  }

  long bytes() {
    return (long) megabytes << 20;
  }
}
