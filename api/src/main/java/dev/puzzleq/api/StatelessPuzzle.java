package dev.puzzleq.api;

/**
 * A puzzle whose result depends on the request alone. {@link Puzzle} has the rules for the class
 * and its records.
 *
 * @param <Q> the request's record
 * @param <R> the result's record
 */
public interface StatelessPuzzle<Q, R> extends Puzzle {
  /**
   * Answers one job.
   *
   * @throws Rejection to answer with that error. Anything else that it throws fails this job with
   *     {@code INTERNAL}, and the job is copied to the dead letters
   */
  R handle(Q request);
}
