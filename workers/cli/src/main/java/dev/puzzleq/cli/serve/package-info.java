/** Internal. The commands that keep running: {@code worker}, {@code gateway} and {@code dev}. */
@NullMarked
package dev.puzzleq.cli.serve;

import org.jspecify.annotations.NullMarked;
