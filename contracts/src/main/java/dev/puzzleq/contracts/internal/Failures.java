package dev.puzzleq.contracts.internal;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.SaslAuthenticationException;

/** Finds the cause inside an exception, since Kafka wraps its errors, often twice (KIP-1050). */
public final class Failures {
  private Failures() {}

  public static <T extends Throwable> Optional<T> find(Throwable failure, Class<T> kind) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (kind.isInstance(cause)) {
        return Optional.of(kind.cast(cause));
      }
    }
    return Optional.empty();
  }

  public static boolean has(Throwable failure, Class<? extends Throwable> kind) {
    return find(failure, kind).isPresent();
  }

  /** What the innermost cause says, on one line. */
  public static String describe(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return Printable.of(requireNonNullElse(root.getMessage(), root.getClass().getSimpleName()));
  }

  /** Amazon MSK limits the rate of logins, and refuses one too many as if it were a wrong one. */
  public static boolean isBusyLogin(Throwable failure) {
    return has(failure, SaslAuthenticationException.class)
        && describe(failure).contains("Too many connects");
  }

  /**
   * Returns whether the failure is a busy login, and pauses first if so. Kafka's clients report it
   * at once for as long as they wait to reconnect, so a retry with no pause would spin.
   */
  public static boolean pauseIfBusyLogin(Throwable failure) {
    boolean busy = isBusyLogin(failure);
    if (busy) {
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    return busy;
  }

  /** Waits for an admin call, which has its own timeout, and throws what it failed with. */
  public static <T> T await(Future<T> call) {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
