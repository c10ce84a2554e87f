/**
 * The smallest polygon that has a given number of diagonals. {@link Polygons} answers single values
 * and {@link DiagonalsText} a contest text.
 */
@NullMarked
package dev.puzzleq.solvers.diagonals;

import org.jspecify.annotations.NullMarked;
