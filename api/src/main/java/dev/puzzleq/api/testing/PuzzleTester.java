package dev.puzzleq.api.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.api.KeyedPuzzle;
import dev.puzzleq.api.Puzzle;
import dev.puzzleq.api.Rejection;
import dev.puzzleq.api.StatelessPuzzle;
import dev.puzzleq.api.internal.BoundPuzzle;
import dev.puzzleq.api.internal.Codec;
import dev.puzzleq.api.internal.JobState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs a puzzle in a unit test, with no Kafka. Requests, results and state go through JSON by the
 * workers' own code, and a job that throws changes nothing. It is not thread-safe.
 *
 * <pre>{@code
 * var tally = PuzzleTester.of(new Tally());
 * assertEquals(new Tally.Total(5), tally.send("ann", new Tally.Add(5)));
 * }</pre>
 *
 * <p>Where a worker would reply with an error, this throws the {@link Rejection}. Where it would
 * reply {@code INTERNAL}, this throws the cause.
 *
 * @param <Q> the request's record
 * @param <R> the result's record
 */
public final class PuzzleTester<Q, R> {
  private final BoundPuzzle puzzle;
  private final Codec callersRequests;
  private final Codec callersResults;
  private final Map<String, byte[]> states = new HashMap<>();
  private final Map<String, List<String>> events = new HashMap<>();

  private PuzzleTester(Puzzle tested) {
    puzzle = new BoundPuzzle(tested);
    callersRequests = Codec.forCaller(puzzle.requestType());
    callersResults = Codec.forCaller(puzzle.resultType());
  }

  /**
   * A tester that holds no state yet.
   *
   * @throws IllegalStateException if a worker would refuse the puzzle's name or records
   */
  public static <Q, R> PuzzleTester<Q, R> of(KeyedPuzzle<Q, R> puzzle) {
    return new PuzzleTester<>(puzzle);
  }

  /**
   * A tester for a stateless puzzle.
   *
   * @throws IllegalStateException if a worker would refuse the puzzle's name or records
   */
  public static <Q, R> PuzzleTester<Q, R> of(StatelessPuzzle<Q, R> puzzle) {
    return new PuzzleTester<>(puzzle);
  }

  /** Runs a job that has no key. */
  public R send(Q request) {
    return send(null, request);
  }

  /** Runs a job, and returns its result as a caller would read it. */
  @SuppressWarnings("unchecked") // the codec was made for R
  public R send(@Nullable String key, Q request) {
    return (R) callersResults.read(run(key, callersRequests.write(request)));
  }

  /** Runs a request that is given as JSON, and returns the result as JSON. */
  public String sendJson(@Nullable String key, String request) {
    return new String(run(key, request.getBytes(UTF_8)), UTF_8);
  }

  /** What the key's next job would get from its state. */
  public <T> Optional<T> state(String key, Class<T> type) {
    return stateOf(key).get(type);
  }

  /**
   * Stores this JSON for the key as it is, unchecked. Use it to test that the present class reads
   * what an earlier one stored.
   */
  public void setState(String key, String json) {
    states.put(key, json.getBytes(UTF_8));
  }

  /** The key's events so far, as JSON, without {@code op}, {@code previous} and {@code version}. */
  public List<String> events(String key) {
    return List.copyOf(events.getOrDefault(key, List.of()));
  }

  private byte[] run(@Nullable String key, byte[] json) {
    Object request = puzzle.readRequest(json);
    if (!puzzle.isKeyed()) {
      return puzzle.handle(request);
    } else if (key == null || key.isEmpty()) {
      throw new IllegalArgumentException("a keyed puzzle's job needs a key");
    }
    JobState state = stateOf(key);
    byte[] result = puzzle.handle(request, state);
    if (state.isChanged()) {
      String event = new String(state.event(result), UTF_8);
      events.computeIfAbsent(key, unused -> new ArrayList<>()).add(event);
      states.compute(key, (unused, before) -> state.json());
    }
    return result;
  }

  private JobState stateOf(String key) {
    return new JobState(key.getBytes(UTF_8), states.get(key), null);
  }
}
