package dev.puzzleq.gateway;

import dev.puzzleq.client.JobFailedException;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Id;
import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Envelope;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** An error that the gateway itself answers with. It has no stack trace: refusals are routine. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;
  private final String code;

  Refusal(int status, String code, String message) {
    super(Printable.cut(message, Limits.MESSAGE_CHARACTERS), null, false, false);
    this.status = status;
    this.code = code;
  }

  static Refusal of(ErrorCode code, String message) {
    return new Refusal(statusOf(code.name()), code.name(), message);
  }

  /** Only for a job that has not reached Kafka and never will. */
  static Refusal notSent(String cause) {
    return new Refusal(503, "UNAVAILABLE", "the job was not sent, so try again: " + cause);
  }

  static Refusal cannotFollow(String cause) {
    return new Refusal(503, "UNAVAILABLE", "there are no events for now, so try again: " + cause);
  }

  /** Why a following ended; null if it was closed. */
  static Refusal ofFollowing(@Nullable Throwable failure) {
    if (failure == null) {
      return hungUp();
    }
    if (isDenied(failure)) {
      return of(
          ErrorCode.INTERNAL, "Kafka denies the gateway access: " + Failures.describe(failure));
    }
    return Failures.find(failure, JobFailedException.class)
        .map(JobFailedException::error)
        .map(error -> new Refusal(statusOf(error.code()), error.code(), error.message()))
        .orElseGet(() -> cannotFollow(Failures.describe(failure)));
  }

  /** Whether Kafka refused the gateway's login, or an ACL stopped it. */
  static boolean isDenied(Throwable failure) {
    return Failures.has(failure, AuthorizationException.class)
        || Failures.has(failure, AuthenticationException.class);
  }

  static Refusal noReply(String cause) {
    return new Refusal(
        504,
        "NO_REPLY",
        "the job may have run. A change with an Idempotency-Key can be sent again with that key within the workers' idempotency window; otherwise read the state before you send it again. The cause: "
            + cause);
  }

  /** With nginx's status for it. Only a caller that has shut just its sending side reads this. */
  static Refusal hungUp() {
    return new Refusal(
        499,
        "NO_REPLY",
        "the job may have run, but the caller closed its side of the connection; keep it open until the response");
  }

  /** The HTTP status for an error code in a worker's reply. */
  static int statusOf(String code) {
    return switch (code) {
      case "MALFORMED_JSON", "KEY_REQUIRED" -> 400;
      case "FORBIDDEN" -> 403;
      case "NOT_FOUND" -> 404;
      case "ALREADY_EXISTS", "VERSION_CONFLICT" -> 409;
      case "LIMIT_EXCEEDED" -> 413;
      case "INVALID_REQUEST", "IDEMPOTENCY_KEY_REUSED" -> 422;
      case "DEADLINE_EXCEEDED" -> 504;
      case "CAPACITY_EXCEEDED" -> 507;
      default -> 500;
    };
  }

  int status() {
    return status;
  }

  /** In the shape of a worker's error reply, without its {@code source}. */
  byte[] toJson(@Nullable Id id, @Nullable String puzzle) {
    var error = new JobError(code, null, String.valueOf(getMessage()), 0, 0, null);
    return Envelope.error(id, puzzle, error);
  }
}
