package dev.puzzleq.handlers.text;

import dev.puzzleq.contracts.Request;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the jobs of one contest text. A job that fails makes this or a later call throw. */
public interface Workers {
  /**
   * Sends a job without waiting for its reply. Results reach {@code then} in the order of sending,
   * on the sending thread, during this or a later call.
   *
   * @param work roughly the number of values, characters or cells that the worker must handle
   */
  <R> void send(@Nullable String key, Request<R> job, int work, Consumer<R> then);

  /** Waits until the result of every job sent has been handed over. */
  void finish();

  /** Sends a job and waits for its result. */
  <R> R ask(Request<R> job);

  /** Has a job sent when the text is done with, even after a fault or a signal. */
  void cleanUpWith(String key, Request<?> job);
}
