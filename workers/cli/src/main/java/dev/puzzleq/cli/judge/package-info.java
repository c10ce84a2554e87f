/** The {@code judge} command: runs a saper program, referees it and cleans up after it. */
@NullMarked
package dev.puzzleq.cli.judge;

import org.jspecify.annotations.NullMarked;
