package dev.puzzleq.api;

import java.util.Optional;

/**
 * What one key holds, as one job sees it: a single record, or nothing. To keep several things, make
 * them components of that record.
 *
 * <p>The record is stored as JSON without the name of its class, so the class can be renamed. It is
 * read strictly. If the stored JSON has a field that the class lacks, or lacks one that the class
 * requires, the job fails with {@code INTERNAL} and the state stays as it was.
 */
public interface State {
  /** The most that a key's record may take as JSON: 256 KB. */
  int MAX_BYTES = 256 * 1024;

  /** The job's key, read as UTF-8. */
  String key();

  /**
   * The key's record, or empty if it has none. It is a copy: altering a list or map in it changes
   * nothing until it is {@link #put}.
   */
  <T> Optional<T> get(Class<T> type);

  /**
   * Stores a copy of the record, in place of the key's present one. If the JSON is the same as the
   * job found it, the job is no change: the version stays, and there is no event.
   *
   * <p>The job fails if this record's class cannot read the present one, since that would lose its
   * fields. To replace it all the same, call {@link #delete} first.
   *
   * @throws Rejection with {@code LIMIT_EXCEEDED} if the record is over {@link #MAX_BYTES}
   */
  void put(Object record);

  /** Removes the key's record, if it has one. */
  void delete();

  /**
   * Makes this record the job's event, in place of its result. A job has one event if it changes
   * the state, and otherwise none. The event is the record's fields beside {@code op}, {@code
   * previous} and {@code version}, so the record cannot use those three names.
   *
   * @throws IllegalStateException if this job has published already
   */
  void publish(Object event);
}
