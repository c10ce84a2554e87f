/**
 * Internal: it may change in any release. It binds records to JSON, and is shared by the workers,
 * the tester and the client so that they cannot disagree.
 */
@NullMarked
package dev.puzzleq.api.internal;

import org.jspecify.annotations.NullMarked;
