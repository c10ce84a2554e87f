/**
 * What the five solvers share: reading contest text, grading an output, and the exception for bad
 * input.
 */
@NullMarked
package dev.puzzleq.solvers;

import org.jspecify.annotations.NullMarked;
