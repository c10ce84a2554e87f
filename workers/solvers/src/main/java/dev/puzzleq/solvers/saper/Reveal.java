package dev.puzzleq.solvers.saper;

/** A revealed cell and the referee's answer: 1 if the bomb touches it, otherwise 0. */
public record Reveal(int row, int column, int answer) {}
