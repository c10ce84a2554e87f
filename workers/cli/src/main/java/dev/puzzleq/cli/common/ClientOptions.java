package dev.puzzleq.cli.common;

import dev.puzzleq.contracts.internal.Exit;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of a command that talks to Kafka and ends by itself. */
public final class ClientOptions extends KafkaOptions {
  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "Give up after this long without progress (default: 30).")
  double timeoutSeconds = 30;

  public Duration timeout() {
    return seconds("--timeout", timeoutSeconds);
  }

  public static Duration seconds(String option, double value) {
    if (!(value >= 0.001 && value <= 1_000_000)) {
      throw new Exit(
          Exit.USAGE, option + " is " + value + "; it must be from 0.001 to 1000000 seconds");
    }
    return Duration.ofMillis(Math.round(value * 1000));
  }
}
