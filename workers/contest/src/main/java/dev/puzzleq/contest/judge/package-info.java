/** Runs a saper program against the referee, and kills whatever the program leaves running. */
@NullMarked
package dev.puzzleq.contest.judge;

import org.jspecify.annotations.NullMarked;
