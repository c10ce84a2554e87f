/**
 * Counting a grid's rooms while its walls come down. {@link WallGrid} is one grid, and {@link
 * WallgridText} answers a contest text.
 */
@NullMarked
package dev.puzzleq.solvers.wallgrid;

import org.jspecify.annotations.NullMarked;
