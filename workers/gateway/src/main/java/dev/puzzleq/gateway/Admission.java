package dev.puzzleq.gateway;

import static java.util.Objects.requireNonNull;

import dev.puzzleq.contracts.Limits;
import java.util.HashMap;
import java.util.Map;

/**
 * Bounds the calls in flight, by number and by the size of their requests. A call counts from when
 * its body is whole, so a half-sent request takes no place.
 *
 * <p>A puzzle whose workers are away fills both bounds. So each puzzle may always have a tenth of
 * the calls, and the bytes of one largest request, whatever the others have.
 */
final class Admission {
  /** A request up to this size counts by number alone, so that large ones cannot crowd it out. */
  private static final int SMALL_BYTES = 4096;

  private static final class Load {
    int calls;
    long bytes;

    void add(int moreCalls, int moreBytes) {
      calls += moreCalls;
      bytes += moreBytes;
    }
  }

  private final int maxCalls;
  private final long maxBytes;
  private final Load all = new Load();
  private final Map<String, Load> ofPuzzle = new HashMap<>();
  private volatile boolean closed;

  Admission(int maxCalls, long maxBytes) {
    this.maxCalls = maxCalls;
    this.maxBytes = maxBytes;
  }

  /** Takes a place, or throws a {@link Refusal}. */
  synchronized void enter(String puzzle, int requestBytes) {
    requireOpen();
    Load own = ofPuzzle.computeIfAbsent(puzzle, unused -> new Load());
    int weight = weight(requestBytes);
    if (all.calls >= maxCalls && own.calls >= Math.max(1, maxCalls / 10)) {
      throw Refusal.notSent(
          "the gateway is full, with %d calls in flight, %d of them for %s"
              .formatted(all.calls, own.calls, puzzle));
    }
    if (weight > 0 && all.bytes + weight > maxBytes && own.bytes + weight > Limits.VALUE_BYTES) {
      throw Refusal.notSent("large requests in flight fill the gateway's memory");
    }
    all.add(1, weight);
    own.add(1, weight);
  }

  synchronized void leave(String puzzle, int requestBytes) {
    all.add(-1, -weight(requestBytes));
    requireNonNull(ofPuzzle.get(puzzle)).add(-1, -weight(requestBytes));
  }

  synchronized int calls() {
    return all.calls;
  }

  void requireOpen() {
    if (closed) {
      throw Refusal.notSent("the gateway is stopping");
    }
  }

  void close() {
    closed = true;
  }

  private static int weight(int requestBytes) {
    return requestBytes <= SMALL_BYTES ? 0 : requestBytes;
  }
}
