/** Internal. What the handlers of all puzzles share. */
@NullMarked
package dev.puzzleq.handlers.solving;

import org.jspecify.annotations.NullMarked;
