/** Internal. Solves contest texts in this process, or sends them to the workers as jobs. */
@NullMarked
package dev.puzzleq.contest.solve;

import org.jspecify.annotations.NullMarked;
