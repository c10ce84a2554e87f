package dev.puzzleq.api;

/**
 * A kind of job. Implement {@link StatelessPuzzle} or {@link KeyedPuzzle} in a public class with a
 * public constructor that has no parameters. Put the class's name on a line of the file {@code
 * META-INF/services/dev.puzzleq.api.Puzzle} in its jar, and the jar on {@code PUZZLEQ_CLASSPATH}.
 *
 * <h2>Handlers</h2>
 *
 * <p>One instance serves all threads. A job can run again if its transaction fails, though only one
 * run is ever committed. So a handler should do no I/O, and have no fields that change.
 *
 * <h2>Records</h2>
 *
 * <p>Requests, results, state and events are records, which Jackson databind turns into JSON
 * objects. A component can be a primitive or its box, a string, a big number, an enum, a {@code
 * UUID}, a {@code java.time} value, a {@code JsonNode}, another record, or an array, collection or
 * map of these. Where one of several records may stand, use a sealed interface with Jackson's
 * {@code @JsonTypeInfo}.
 *
 * <p>A component is required unless it is an {@link java.util.Optional} or has JSpecify's {@link
 * org.jspecify.annotations.Nullable}. A record's constructor may check its values, and throw a
 * {@link Rejection} or an {@link IllegalArgumentException}.
 */
public interface Puzzle {
  /**
   * The name in this puzzle's topics and its HTTP route, such as {@code tally}. It starts with a
   * letter, and has up to 40 lower-case letters, digits and dashes.
   */
  String name();
}
