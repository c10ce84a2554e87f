/**
 * The supported API for a puzzle of your own. Implement {@link dev.puzzleq.api.StatelessPuzzle} or
 * {@link dev.puzzleq.api.KeyedPuzzle}, and list the class as {@link dev.puzzleq.api.Puzzle} says.
 */
@NullMarked
package dev.puzzleq.api;

import org.jspecify.annotations.NullMarked;
