package dev.puzzleq.client;

import dev.puzzleq.contracts.Wallgrid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link Grid#follow} tells of a grid. {@code by} is null unless the change had one. */
public sealed interface GridEvent {
  /** The grid's version after the event. */
  long version();

  /** The whole grid, in place of all that came before. The rows are those of {@code show}. */
  record Snapshot(long version, int n, int rooms, List<String> rows) implements GridEvent {}

  /** The grid is new or started over, and all wall. */
  record Created(long version, int n, @Nullable String by) implements GridEvent {}

  /** These cells turned to floor. */
  record Removed(long version, List<Wallgrid.Cell> cells, int rooms, @Nullable String by)
      implements GridEvent {}

  record Deleted(long version, @Nullable String by) implements GridEvent {}
}
