/** The commands that run until stopped, {@code worker} and {@code dev}, and their HTTP routes. */
@NullMarked
package dev.puzzleq.cli.serve;

import org.jspecify.annotations.NullMarked;
