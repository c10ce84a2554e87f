/**
 * Both sides of the game of finding one bomb on a 3×3 board. {@link Player} chooses moves, {@link
 * Referee} answers them, and a {@link Game} pairs the two.
 */
@NullMarked
package dev.puzzleq.solvers.saper;

import org.jspecify.annotations.NullMarked;
