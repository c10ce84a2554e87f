/** Grades programs' outputs and ninja routes against one input. */
@NullMarked
package dev.puzzleq.contest.check;

import org.jspecify.annotations.NullMarked;
