/**
 * Whole requests and replies as bytes, and their errors. Shared between puzzleq's modules, and not
 * an API: it may change.
 */
@NullMarked
package dev.puzzleq.contracts.wire;

import org.jspecify.annotations.NullMarked;
