package dev.puzzleq.solvers.dice;

/** Where the die stops, and the dots on its top face. */
public record Landing(long x, long y, int dots) {}
