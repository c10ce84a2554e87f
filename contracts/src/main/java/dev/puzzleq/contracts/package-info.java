/**
 * The names and messages that producers and workers agree on: one class of records per puzzle. A
 * message writes itself to a {@link dev.puzzleq.contracts.JsonOut}, and is read from a {@link
 * dev.puzzleq.contracts.Value}.
 */
@NullMarked
package dev.puzzleq.contracts;

import org.jspecify.annotations.NullMarked;
