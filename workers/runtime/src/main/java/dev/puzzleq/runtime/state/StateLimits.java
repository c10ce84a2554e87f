package dev.puzzleq.runtime.state;

import java.time.Duration;

/** How much a stateful puzzle may keep on each home partition, and for how long. */
public record StateLimits(long quotaBytes, long receiptQuotaBytes, Duration idempotencyWindow) {}
