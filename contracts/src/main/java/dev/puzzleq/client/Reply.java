package dev.puzzleq.client;

/**
 * A worker's answer to one call.
 *
 * @param value the result, or the whole reply for a call that was made with raw JSON
 * @param replayed whether an earlier job with the same idempotency key had done the work, so that
 *     this job changed nothing and got that job's reply
 */
public record Reply<T>(T value, boolean replayed) {}
