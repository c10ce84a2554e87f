package dev.puzzleq.client;

import dev.puzzleq.contracts.JobError;

/** A job got an error reply, and changed nothing. What a caller can act on has a subclass. */
public sealed class JobFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient JobError error;

  private JobFailedException(JobError error) {
    super(error.code() + ": " + error.message());
    this.error = error;
  }

  public JobError error() {
    return error;
  }

  static JobFailedException of(JobError error) {
    return switch (error.code()) {
      case "MALFORMED_JSON", "INVALID_REQUEST", "KEY_REQUIRED" -> new InvalidRequest(error);
      case "LIMIT_EXCEEDED" -> new LimitExceeded(error);
      case "NOT_FOUND" -> new NotFound(error);
      case "ALREADY_EXISTS" -> new AlreadyExists(error);
      case "VERSION_CONFLICT" -> new VersionConflict(error);
      case "CAPACITY_EXCEEDED" -> new CapacityExceeded(error);
      case "IDEMPOTENCY_KEY_REUSED" -> new IdempotencyKeyReused(error);
      case "DEADLINE_EXCEEDED" -> new DeadlineExceeded(error);
      default -> new JobFailedException(error);
    };
  }

  /** The request is malformed, against the rules, or lacks its key. */
  public static final class InvalidRequest extends JobFailedException {
    private static final long serialVersionUID = 1;

    private InvalidRequest(JobError error) {
      super(error);
    }
  }

  /** The request or its reply is too large. */
  public static final class LimitExceeded extends JobFailedException {
    private static final long serialVersionUID = 1;

    private LimitExceeded(JobError error) {
      super(error);
    }
  }

  /** There is no such grid. */
  public static final class NotFound extends JobFailedException {
    private static final long serialVersionUID = 1;

    private NotFound(JobError error) {
      super(error);
    }
  }

  /** There is a grid of that name already. */
  public static final class AlreadyExists extends JobFailedException {
    private static final long serialVersionUID = 1;

    private AlreadyExists(JobError error) {
      super(error);
    }
  }

  /** The grid has another version than the change asked for. {@code error().version()} is it. */
  public static final class VersionConflict extends JobFailedException {
    private static final long serialVersionUID = 1;

    private VersionConflict(JobError error) {
      super(error);
    }
  }

  /** The workers have no room for another grid, or for another receipt. */
  public static final class CapacityExceeded extends JobFailedException {
    private static final long serialVersionUID = 1;

    private CapacityExceeded(JobError error) {
      super(error);
    }
  }

  /** The idempotency key was used before, on this grid, for a different request. */
  public static final class IdempotencyKeyReused extends JobFailedException {
    private static final long serialVersionUID = 1;

    private IdempotencyKeyReused(JobError error) {
      super(error);
    }
  }

  /** The job's deadline had passed when a worker reached it. */
  public static final class DeadlineExceeded extends JobFailedException {
    private static final long serialVersionUID = 1;

    private DeadlineExceeded(JobError error) {
      super(error);
    }
  }
}
