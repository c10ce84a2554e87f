package dev.puzzleq.contest.check;

import dev.puzzleq.contest.files.Input;

/** Grades any number of outputs against one input, which it has read already. */
public interface Checker extends AutoCloseable {
  /** Whatever the output holds, it gets a verdict. Only a file that cannot be read throws. */
  GradedOutput check(Input output);

  @Override
  default void close() {}
}
