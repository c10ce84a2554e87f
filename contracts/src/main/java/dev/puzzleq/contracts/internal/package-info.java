/**
 * Helpers for Kafka's clients, numbers and text. Shared between puzzleq's modules, and not an API:
 * it may change.
 */
@NullMarked
package dev.puzzleq.contracts.internal;

import org.jspecify.annotations.NullMarked;
