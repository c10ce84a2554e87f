package dev.puzzleq.gateway.openapi;

import java.util.Set;

/**
 * All that the gateway is told of a puzzle.
 *
 * @param requestFields the top-level fields that tell one of its requests from a wrapping
 */
public record ServedPuzzle(String name, Set<String> requestFields) {}
