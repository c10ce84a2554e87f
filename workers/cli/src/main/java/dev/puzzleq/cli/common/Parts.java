package dev.puzzleq.cli.common;

import dev.puzzleq.contracts.internal.Exit;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/** What a command has started. It is closed last to first, when the command ends or on a signal. */
public final class Parts implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofSeconds(9);

  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
  private final Thread onSignal;
  private volatile Duration deadline = DEADLINE;

  /** A service exits with 0 after a signal, because a signal is its normal way to end. */
  public Parts(boolean isService) {
    onSignal = new Thread(() -> signalled(isService), "shutdown");
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  public <T extends AutoCloseable> T add(T part) {
    parts.push(part);
    return part;
  }

  /** Adds a part that may need this much extra time to close. */
  public <T extends AutoCloseable> T add(T part, Duration closingTime) {
    deadline = deadline.plus(closingTime);
    return add(part);
  }

  private void signalled(boolean isService) {
    closeAll();
    if (isService) {
      Runtime.getRuntime().halt(Exit.OK);
    }
  }

  private synchronized void closeAll() {
    CompletableFuture.runAsync(this::closeEach)
        .completeOnTimeout(null, deadline.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private void closeEach() {
    for (AutoCloseable part = parts.poll(); part != null; part = parts.poll()) {
      try {
        part.close();
      } catch (Exception e) {
        Exit.say("while stopping: " + e);
      }
    }
  }

  @Override
  public void close() {
    closeAll();
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException e) {
      // A signal has come, and the hook ends the process.
    }
  }
}
