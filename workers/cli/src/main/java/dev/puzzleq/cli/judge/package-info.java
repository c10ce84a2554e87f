/** The {@code judge} command. */
@NullMarked
package dev.puzzleq.cli.judge;

import org.jspecify.annotations.NullMarked;
