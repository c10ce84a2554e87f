package dev.puzzleq.client;

import org.jspecify.annotations.Nullable;

/**
 * The job never left the client, and never will, so sending it again is safe. Too many jobs were in
 * flight, Kafka did not answer, or an earlier job with its key could not be sent.
 */
public final class NotSentException extends NoReplyException {
  private static final long serialVersionUID = 1;

  NotSentException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
