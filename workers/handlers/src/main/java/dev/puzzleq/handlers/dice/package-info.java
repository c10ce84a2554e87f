/** Internal. Dice jobs. */
@NullMarked
package dev.puzzleq.handlers.dice;

import org.jspecify.annotations.NullMarked;
