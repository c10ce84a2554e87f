/** The commands that run until stopped: {@code worker}, {@code gateway} and {@code dev}. */
@NullMarked
package dev.puzzleq.cli.serve;

import org.jspecify.annotations.NullMarked;
