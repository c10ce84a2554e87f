/** Internal. The contest of each built-in puzzle: how its texts are solved, drawn and tested. */
@NullMarked
package dev.puzzleq.contest.puzzles;

import org.jspecify.annotations.NullMarked;
