/** The files that a run reads and writes, and the exception that says what is wrong with one. */
@NullMarked
package dev.puzzleq.contest.files;

import org.jspecify.annotations.NullMarked;
