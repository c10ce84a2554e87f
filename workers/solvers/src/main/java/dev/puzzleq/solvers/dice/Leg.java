package dev.puzzleq.solvers.dice;

/** A straight run of rolls: {@code dx} to the east or {@code dy} to the north, the other 0. */
public record Leg(long dx, long dy) {}
