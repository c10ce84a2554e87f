package dev.puzzleq.gateway;

import dev.puzzleq.gateway.openapi.ServedPuzzle;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/**
 * How a gateway runs; docs/http.md explains each setting.
 *
 * @param tokens the bearer tokens that {@code /v1} accepts; if there is none, it needs none
 * @param origins those of the pages that may call, spelt as browsers send them
 * @param timeout how long a call waits for its reply, which is also the job's deadline
 */
public record GatewaySettings(
    InetSocketAddress address,
    List<ServedPuzzle> puzzles,
    List<Token> tokens,
    List<String> origins,
    Duration timeout,
    int maxInFlight) {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
  public static final int DEFAULT_MAX_IN_FLIGHT = 1000;

  public boolean isOnLoopback() {
    return !address.isUnresolved() && address.getAddress().isLoopbackAddress();
  }

  /** The longest that closing the gateway waits for the calls in flight. */
  public Duration drainTime() {
    return timeout.plusSeconds(2);
  }
}
