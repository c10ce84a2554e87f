/** Internal. Diagonals jobs. */
@NullMarked
package dev.puzzleq.handlers.diagonals;

import org.jspecify.annotations.NullMarked;
