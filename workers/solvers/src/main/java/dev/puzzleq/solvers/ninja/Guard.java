package dev.puzzleq.solvers.ninja;

/** A guard's square, and where he looks at second 0. */
public record Guard(int row, int column, Facing facing) {}
