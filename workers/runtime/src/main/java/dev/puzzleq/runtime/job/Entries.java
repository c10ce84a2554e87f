package dev.puzzleq.runtime.job;

import org.jspecify.annotations.Nullable;

/**
 * One key's state, as a job sees it: small byte arrays, numbered from 0 to {@link #LAST_INDEX}.
 * Number 0 is the header, from which the handler can reserve room for the rest. Writes take effect
 * only if the job succeeds. An array that has been put here belongs to this entry alone, and only
 * {@link #set} may change it.
 */
public interface Entries {
  int LAST_INDEX = 65_535;

  /** What a job means to do, whether or not it then writes anything. */
  enum Access {
    /** Writes nothing. A retry runs again. */
    READ,
    /** Only running it shows whether it writes. It is retried as an update is. */
    UNKNOWN,

    /** Alters a part of the state. A retry within the idempotency window gets the first reply. */
    UPDATE,
    /**
     * Makes or deletes the whole state. A late retry would undo all work since, so it has a day.
     */
    REPLACE
  }

  /** The record key that these entries belong to. */
  byte[] key();

  byte @Nullable [] get(int index);

  /** The job fails, and changes nothing, if the value is too large for the state topic. */
  void put(int index, byte[] value);

  /** Changes one byte of an entry that exists and is not the header, mostly without a copy. */
  void set(int index, int offset, byte value);

  void clear();

  /** Says what the job has done. The event goes out with the writes, and only if there are any. */
  void publish(Event event);

  /**
   * Anything small that is costly to work out from the entries, if a job has noted it since they
   * last changed. It is kept in memory only, so a restore or a failed batch loses it.
   */
  @Nullable Object memo();

  /** Notes a value, which must never change, for the entries as they are now. */
  void memo(Object value);
}
