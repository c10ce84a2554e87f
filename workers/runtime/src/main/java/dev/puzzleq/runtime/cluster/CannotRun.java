package dev.puzzleq.runtime.cluster;

import dev.puzzleq.contracts.internal.Failures;
import java.time.Instant;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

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
    if (Failures.has(failure, CannotRun.class)) { // the consumer wraps what a listener throws
      return Failures.find(failure, CannotRun.class);
    } else if (Failures.has(failure, InvalidSessionTimeoutException.class)) {
      return Optional.of(
          new CannotRun(
              "the brokers refuse the group's session timeout; set the client property session.timeout.ms to their group.min.session.timeout.ms",
              failure));
    } else if (said.startsWith("The AdminClient thread has exited")) {
      // Kafka gives this as a timeout. That thread survives all but an Error, which it only logs.
      return Optional.of(
          new CannotRun("Kafka's admin client has died", new OutOfMemoryError(said)));
    } else if (said.contains("The timestamp should be within")) {
      // Its class varies: in a batch of several records, it is a plain InvalidRecordException.
      return Optional.of(
          new CannotRun(
              "this worker's clock, which says %s, is so far from the broker's that it refuses the worker's records; set whichever is wrong. The broker says: %s"
                  .formatted(Instant.now(), said),
              failure));
    } else if (Failures.isBusyLogin(failure)) {
      return Optional.empty();
    } else if (said.startsWith("No LoginModule found")) {
      return Optional.of(new CannotRun(said + "; name its jar in PUZZLEQ_CLASSPATH", failure));
    } else if (Failures.has(failure, LinkageError.class)) {
      return Optional.of(
          new CannotRun(
              "a library cannot be loaded: %s. The zstd and snappy codecs unpack native code into %s, which must be writable and not noexec; -Djava.io.tmpdir names another folder"
                  .formatted(said, System.getProperty("java.io.tmpdir")),
              failure));
    } else if (Failures.has(failure, AuthenticationException.class)) {
      return Optional.of(
          new CannotRun(
              "authentication failed; check the credentials and TLS settings: " + said, failure));
    } else if (Failures.has(failure, AuthorizationException.class)) {
      return Optional.of(
          new CannotRun(
              "an ACL is missing; `puzzleq topics` lists those needed: " + said, failure));
    } else if (isUnresolvedHost(failure)) {
      return Optional.empty();
    } else if (Failures.has(failure, ConfigException.class)
        || Failures.has(failure, UnsupportedVersionException.class)) {
      return Optional.of(new CannotRun(said, failure));
    }
    return Optional.empty();
  }

  /** Kafka calls this a wrong setting, but a container's name resolves only while it runs. */
  public static boolean isUnresolvedHost(Throwable failure) {
    return Failures.describe(failure).startsWith("No resolvable bootstrap");
  }
}
