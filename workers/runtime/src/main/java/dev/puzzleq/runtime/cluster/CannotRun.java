package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Instant;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** A worker must stop, for a reason that an operator can act on and that retrying will not cure. */
public final class CannotRun extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CannotRun(String reason) {
    super(reason);
  }

  public CannotRun(String reason, Throwable cause) {
    super(reason, cause);
  }

  /** Throws if no retry will cure the failure. Most failures are worth a retry, and pass. */
  public static void throwIfFinal(RuntimeException failure) {
    Optional<CannotRun> cause = finalCause(failure);
    if (cause.isPresent()) {
      throw cause.get();
    }
  }

  public static Optional<CannotRun> finalCause(Throwable failure) {
    String said = Failures.describe(failure);
    if (said.startsWith("The AdminClient thread has exited")) {
      // Kafka gives this as a timeout. That thread survives all but an Error, which it only logs.
      return Optional.of(
          new CannotRun("Kafka's admin client has died", new OutOfMemoryError(said)));
    }
    return Failures.find(failure, CannotRun.class) // the consumer wraps what a listener throws
        .or(() -> Optional.ofNullable(reason(failure, said)).map(it -> new CannotRun(it, failure)));
  }

  private static @Nullable String reason(Throwable failure, String said) {
    if (Failures.has(failure, InvalidSessionTimeoutException.class)) {
      return "the brokers refuse the group's session timeout; set the client property session.timeout.ms to their group.min.session.timeout.ms";
    } else if (said.contains("The timestamp should be within")) {
      // Its class varies: in a batch of several records, it is a plain InvalidRecordException.
      return "this worker's clock, which says %s, is so far from the broker's that it refuses the worker's records; set whichever is wrong. The broker says: %s"
          .formatted(Instant.now(), said);
    } else if (Failures.isBusyLogin(failure) || isUnresolvedHost(failure)) {
      return null;
    } else if (said.startsWith("No LoginModule found")) {
      return said + "; name its jar in PUZZLEQ_CLASSPATH";
    } else if (Failures.has(failure, LinkageError.class)) {
      return "a library cannot be loaded: %s. The zstd and snappy codecs unpack native code into %s, which must be writable and not noexec; -Djava.io.tmpdir names another folder"
          .formatted(said, System.getProperty("java.io.tmpdir"));
    } else if (Failures.has(failure, AuthenticationException.class)) {
      return "authentication failed; check the credentials and TLS settings: " + said;
    } else if (Failures.has(failure, AuthorizationException.class)) {
      return "an ACL is missing; `puzzleq topics` lists those needed: " + said;
    }
    return Failures.has(failure, ConfigException.class)
            || Failures.has(failure, UnsupportedVersionException.class)
        ? said
        : null;
  }

  /** Kafka calls this a wrong setting, but a container's name resolves only while it runs. */
  public static boolean isUnresolvedHost(Throwable failure) {
    return Failures.describe(failure).startsWith("No resolvable bootstrap");
  }
}
