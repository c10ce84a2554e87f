package dev.puzzleq.api;

/**
 * A puzzle that keeps state for each key. Every job needs a key, and the jobs of one key run one at
 * a time, in order. {@link Puzzle} has the rules for the class and its records.
 *
 * <pre>{@code
 * public final class Tally implements KeyedPuzzle<Tally.Add, Tally.Total> {
 *   public record Add(long add) {}
 *
 *   public record Total(long total) {}
 *
 *   public String name() {
 *     return "tally";
 *   }
 *
 *   public Total handle(Add request, State state) {
 *     var total = new Total(state.get(Total.class).map(Total::total).orElse(0L) + request.add());
 *     state.put(total);
 *     return total;
 *   }
 * }
 * }</pre>
 *
 * @param <Q> the request's record
 * @param <R> the result's record
 */
public interface KeyedPuzzle<Q, R> extends Puzzle {
  /**
   * Answers one job. The reply, the new state and the event are committed together. If it throws,
   * the state stays as it was.
   *
   * @throws Rejection to answer with that error. Anything else that it throws fails this job with
   *     {@code INTERNAL}, and the job is copied to the dead letters
   */
  R handle(Q request, State state);
}
