package dev.puzzleq.solvers.saper;

/** A place on the board, counted from 1. */
public record Cell(int row, int column) {}
