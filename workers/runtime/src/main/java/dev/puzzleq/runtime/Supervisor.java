package dev.puzzleq.runtime;

import java.time.Duration;
import java.util.List;

/** Judges a worker's health by its loops, and ends the worker if a loop stays stuck. */
final class Supervisor {
  private static final int NOT_LIVE_AFTER_SECONDS = 60;
  private static final int EXIT_AFTER_SECONDS = 120;

  /** {@code Consumer.close} can outlast its own timeout (KAFKA-17734). */
  private static final Duration SHUTDOWN_DEADLINE = Duration.ofSeconds(7);

  private final Lifetime lifetime;

  /** Empty until start-up is over. */
  private volatile List<LoopThread> loops = List.of();

  Supervisor(Lifetime lifetime) {
    this.lifetime = lifetime;
  }

  /** Looks at each loop once a second, until the worker ends. */
  void watch(List<LoopThread> started) {
    loops = List.copyOf(started);
    lifetime.fork("sends", this::watchSends);
    while (!lifetime.awaitEnd(Duration.ofSeconds(1))) {
      for (LoopThread loop : loops) {
        loop.watch();
        if (loop.stillSeconds() >= EXIT_AFTER_SECONDS) {
          throw new IllegalStateException(
              loop.name() + " has been stuck for " + EXIT_AFTER_SECONDS + " s");
        }
      }
    }
  }

  private void watchSends() {
    while (!lifetime.awaitEnd(Duration.ofMillis(100))) {
      loops.forEach(LoopThread::watchSends);
    }
  }

  boolean isLive() {
    return !lifetime.hasEnded()
        && loops.stream().allMatch(loop -> loop.stillSeconds() < NOT_LIVE_AFTER_SECONDS);
  }

  boolean isReady() {
    return isLive() && !loops.isEmpty() && loops.stream().allMatch(LoopThread::isReady);
  }

  /** Waits for the loops of a worker that has ended, but only until the deadline. */
  void awaitLoops() {
    long deadline = System.nanoTime() + SHUTDOWN_DEADLINE.toNanos();
    try {
      for (LoopThread loop : loops) {
        loop.join(deadline);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
