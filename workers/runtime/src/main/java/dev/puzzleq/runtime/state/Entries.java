package dev.puzzleq.runtime.state;

import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One key's state, as a job sees it: small byte arrays, numbered from 0 to {@link #LAST_INDEX}.
 * Number 0 is the header, from which the handler can reserve room for the rest. Writes take effect
 * only if the job succeeds. An array that has been put here belongs to this entry alone, and only
 * {@link #set} may change it.
 */
public interface Entries {
  int LAST_INDEX = 65_535;

  /** The record key that these entries belong to. */
  byte[] key();

  byte @Nullable [] get(int index);

  /** The job fails, and changes nothing, if the value is too large for the state topic. */
  void put(int index, byte[] value);

  /** Changes one byte of an entry that exists and is not the header, mostly without a copy. */
  void set(int index, int offset, byte value);

  void clear();

  /**
   * Says that the job is a change even if it writes nothing, as when it removes what is already
   * gone. A retry of a change gets the first reply, whereas a retry of a read runs again.
   */
  void countAsChange();

  /**
   * A number that is costly to work out from the entries, if a job has noted it since they last
   * changed. It is kept in memory only, so a restore or a failed batch loses it.
   */
  OptionalInt memo();

  /** Notes the number for the entries as they are now. */
  void memo(int value);
}
