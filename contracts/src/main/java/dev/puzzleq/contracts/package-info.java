/** The names and messages that producers and workers agree on: one class of records per puzzle. */
@NullMarked
package dev.puzzleq.contracts;

import org.jspecify.annotations.NullMarked;
