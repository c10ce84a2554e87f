/** The Java client: sends jobs and completes a future with each reply. Start at PuzzleClient. */
@NullMarked
package dev.puzzleq.client;

import org.jspecify.annotations.NullMarked;
