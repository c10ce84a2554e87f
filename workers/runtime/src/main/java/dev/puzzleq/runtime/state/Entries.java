package dev.puzzleq.runtime.state;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One key's state, as a job sees it: small numbered byte arrays, of which number 0 is the header.
 * Writes take effect only if the job succeeds. An array must not be changed once it is here.
 */
public interface Entries {
  byte @Nullable [] get(int index);

  void put(int index, byte[] value);

  void clear();

  /**
   * Something costly that is worked out from the entries, and cached until memory is short. A job
   * that changes the entries must change this to match.
   */
  <T> T derived(Class<T> type, long bytes, Supplier<T> derive);
}
