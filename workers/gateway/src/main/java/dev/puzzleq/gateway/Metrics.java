package dev.puzzleq.gateway;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where a gateway reports its calls, and what it serves at {@code /metrics}. */
public interface Metrics {
  /** The puzzle is null if the call was refused before its path was read, or named none. */
  void answered(@Nullable String puzzle, int status, Duration took);

  /** In Prometheus' text format. */
  String scrape();
}
