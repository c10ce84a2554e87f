package dev.puzzleq.gateway;

/**
 * Bounds the calls in flight, by number and by the size of their requests. A call counts from when
 * its body is whole, so a half-sent request takes no place.
 */
final class Admission {
  /** A request up to this size counts by number alone, so that large ones cannot crowd it out. */
  private static final int SMALL_BYTES = 4096;

  private final int maxCalls;
  private final long maxBytes;
  private int calls;
  private long bytes;
  private volatile boolean closed;

  Admission(int maxCalls, long maxBytes) {
    this.maxCalls = maxCalls;
    this.maxBytes = maxBytes;
  }

  /** Takes a place, or throws a {@link Refusal}. */
  synchronized void enter(int requestBytes) {
    requireOpen();
    if (calls == maxCalls) {
      throw Refusal.notSent("the gateway has " + calls + " calls in flight, which is its limit");
    }
    if (bytes + weight(requestBytes) > maxBytes) {
      throw Refusal.notSent("large requests in flight fill the gateway's memory");
    }
    calls++;
    bytes += weight(requestBytes);
  }

  synchronized void leave(int requestBytes) {
    calls--;
    bytes -= weight(requestBytes);
  }

  synchronized int calls() {
    return calls;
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
