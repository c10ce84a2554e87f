/** The {@code solve} and {@code check} commands. */
@NullMarked
package dev.puzzleq.cli.contest;

import org.jspecify.annotations.NullMarked;
