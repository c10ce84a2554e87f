/** The {@code solve} and {@code check} commands, and one {@link Contest} for each puzzle. */
@NullMarked
package dev.puzzleq.cli.contest;

import org.jspecify.annotations.NullMarked;
