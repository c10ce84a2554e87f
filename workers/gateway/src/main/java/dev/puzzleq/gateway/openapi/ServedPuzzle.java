package dev.puzzleq.gateway.openapi;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;

/**
 * All that the gateway is told of a puzzle.
 *
 * @param requestFields the top-level fields that tell one of its requests from a wrapping
 * @param records null for a puzzle that has schema files
 */
public record ServedPuzzle(
    String name, boolean isKeyed, Set<String> requestFields, @Nullable Records records) {
  /** A puzzle's types, and the mapper that binds them in the workers. */
  public record Records(ObjectMapper mapper, JavaType request, JavaType result) {}
}
