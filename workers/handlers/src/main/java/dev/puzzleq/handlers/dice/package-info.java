/** Dice jobs and texts. */
@NullMarked
package dev.puzzleq.handlers.dice;

import org.jspecify.annotations.NullMarked;
