package dev.puzzleq.client;

import org.jspecify.annotations.Nullable;

/** The timeout passed. A job that reached Kafka will still run, once, when a worker gets to it. */
public final class NoReplyException extends RuntimeException {
  private static final long serialVersionUID = 1;

  NoReplyException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
