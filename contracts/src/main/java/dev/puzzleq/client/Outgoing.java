package dev.puzzleq.client;

import org.jspecify.annotations.Nullable;

/** A job before it becomes a Kafka record. */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Outgoing(String puzzle, byte @Nullable [] key, byte[] request, CallOptions options) {}
