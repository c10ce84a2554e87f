/** Diagonals jobs and texts. */
@NullMarked
package dev.puzzleq.handlers.diagonals;

import org.jspecify.annotations.NullMarked;
