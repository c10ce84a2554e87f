/** The one list of puzzles. Each puzzle has a package below this one. */
@NullMarked
package dev.puzzleq.handlers;

import org.jspecify.annotations.NullMarked;
