/**
 * Internal. Builds students' programs, runs them on a puzzle's tests, and reports their verdicts.
 */
@NullMarked
package dev.puzzleq.contest.judge;

import org.jspecify.annotations.NullMarked;
