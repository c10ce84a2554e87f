package dev.puzzleq.client;

import org.jspecify.annotations.Nullable;

/**
 * The job never left the client, and never will, so sending it again is safe. Either too many jobs
 * were in flight, or Kafka did not answer.
 */
public final class NotSentException extends NoReplyException {
  private static final long serialVersionUID = 1;

  NotSentException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
