package dev.puzzleq.client;

import org.jspecify.annotations.Nullable;

/** What a caller asked to have sent. */
@SuppressWarnings("ArrayRecordComponent") // jobs are never compared
record Job(String puzzle, byte @Nullable [] key, byte[] request, CallOptions options) {}
