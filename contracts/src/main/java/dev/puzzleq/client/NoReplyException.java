package dev.puzzleq.client;

import org.jspecify.annotations.Nullable;

/**
 * No reply came in time. Unless this is a {@link NotSentException}, the job may have run, or may
 * still run, in its place among the jobs with its key. Send a change again only with the same
 * idempotency key.
 */
public sealed class NoReplyException extends RuntimeException permits NotSentException {
  private static final long serialVersionUID = 1;

  NoReplyException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
