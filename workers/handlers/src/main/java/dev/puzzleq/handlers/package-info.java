/**
 * The one list of puzzles, and what their handlers share: contest texts and solvers' complaints.
 */
@NullMarked
package dev.puzzleq.handlers;

import org.jspecify.annotations.NullMarked;
