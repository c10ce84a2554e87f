package dev.puzzleq.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits on a condition. The limit only ends a test that would hang; it is no measure of speed. */
public final class Wait {
  /** {@code -Dpatience=SECONDS} makes a test that is expected to hang fail sooner. */
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));

  private Wait() {}

  public static ConditionFactory forCondition(String what) {
    return Awaitility.with()
        .alias(what)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .atMost(PATIENCE);
  }

  public static void until(String what, Callable<Boolean> condition) {
    forCondition(what).until(condition);
  }
}
