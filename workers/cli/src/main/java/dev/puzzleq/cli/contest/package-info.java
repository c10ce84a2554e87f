/** The {@code solve}, {@code check} and {@code judge} commands. */
@NullMarked
package dev.puzzleq.cli.contest;

import org.jspecify.annotations.NullMarked;
