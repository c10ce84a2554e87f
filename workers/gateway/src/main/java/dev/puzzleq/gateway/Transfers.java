package dev.puzzleq.gateway;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the memory that waits on callers: bodies half received and responses half sent. When it is
 * full, the transfers that have been idle for longest are given up. Refusing the newcomer instead
 * would let a few stalled callers shut out everyone else.
 */
final class Transfers {
  interface Transfer {
    /** Lets go of the memory. It is called on another transfer's thread. */
    void giveUp();
  }

  private final long maxBytes;
  private final Map<Transfer, Integer> longestIdleFirst = new LinkedHashMap<>();
  private long bytes;

  Transfers(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Notes that the transfer has just moved, and now holds so many bytes. */
  void hold(Transfer transfer, int size) {
    List<Transfer> dropped = new ArrayList<>();
    synchronized (this) {
      release(transfer);
      while (bytes + size > maxBytes && !longestIdleFirst.isEmpty()) {
        Transfer idlest = longestIdleFirst.keySet().iterator().next();
        release(idlest);
        dropped.add(idlest);
      }
      longestIdleFirst.put(transfer, size);
      bytes += size;
    }
    dropped.forEach(Transfer::giveUp);
  }

  synchronized void release(Transfer transfer) {
    Integer held = longestIdleFirst.remove(transfer);
    if (held != null) {
      bytes -= held;
    }
  }
}
