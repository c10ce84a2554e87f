/** Internal. Grades programs' outputs against one input. */
@NullMarked
package dev.puzzleq.contest.check;

import org.jspecify.annotations.NullMarked;
