/**
 * Counting a grid's rooms while its walls come down. {@link Rooms} is the engine, behind the facade
 * {@link WallGrid} and {@link WallgridText}.
 */
@NullMarked
package dev.puzzleq.solvers.wallgrid;

import org.jspecify.annotations.NullMarked;
