package dev.puzzleq.runtime.state;

import java.time.Duration;

/**
 * How much a stateful puzzle may keep on each home partition, and for how long.
 *
 * @param receiptShareBytes what the heap can spare for receipts. An operator's quota may be more
 */
public record StateLimits(
    long quotaBytes, long receiptQuotaBytes, long receiptShareBytes, Duration idempotencyWindow) {}
