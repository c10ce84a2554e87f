package dev.puzzleq.contracts;

/** Why a job failed. Later workers may send codes that are not listed here. */
public enum ErrorCode {
  REPLY_TOPIC_REFUSED,
  LIMIT_EXCEEDED,
  MALFORMED_JSON,
  INVALID_REQUEST,
  KEY_REQUIRED,
  NOT_FOUND,
  ALREADY_EXISTS,
  CAPACITY_EXCEEDED,
  INTERNAL,
  IDEMPOTENCY_KEY_REUSED,
  DEADLINE_EXCEEDED,
  VERSION_CONFLICT,
  FORBIDDEN
}
