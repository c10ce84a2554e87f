/** Internal. The files that a run reads and writes. */
@NullMarked
package dev.puzzleq.contest.files;

import org.jspecify.annotations.NullMarked;
