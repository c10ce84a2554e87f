/** The test inputs of the puzzles that have an input. */
@NullMarked
package dev.puzzleq.contest.cases;

import org.jspecify.annotations.NullMarked;
