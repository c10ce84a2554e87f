/** Internal. The {@code solve}, {@code check}, {@code tests} and {@code judge} commands. */
@NullMarked
package dev.puzzleq.cli.contest;

import org.jspecify.annotations.NullMarked;
