package dev.puzzleq.contracts;

/** A request's id as it was sent: a string, or the spelling of an integer. */
public record Id(String text, boolean isNumber) {}
