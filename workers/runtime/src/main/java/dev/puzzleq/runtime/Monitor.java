package dev.puzzleq.runtime;

import dev.puzzleq.runtime.watch.ProgressWatch;
import dev.puzzleq.runtime.watch.TopicWatch;
import java.time.Duration;
import java.util.List;

/**
 * Watches for what the loops cannot see for themselves, and never blocks: a loop that is stuck, has
 * lost touch with Kafka, fills the heap in a poll, or waits for sends to a topic that is gone; the
 * topics; and the partitions that get nowhere.
 */
final class Monitor {
  static final Duration TICK = Duration.ofMillis(100);

  private static final int TICKS_A_SECOND = 10;
  private static final int NOT_LIVE_AFTER_SECONDS = 60;
  private static final int EXIT_AFTER_SECONDS = 120;

  final TopicWatch topics;
  final ProgressWatch progress;
  private final List<LoopThread> loops;
  private long ticks;

  Monitor(List<LoopThread> loops, TopicWatch topics, ProgressWatch progress) {
    this.loops = loops;
    this.topics = topics;
    this.progress = progress;
  }

  /** Throws if the worker has to stop. */
  void tick() {
    boolean newSecond = ++ticks % TICKS_A_SECOND == 0;
    for (LoopThread loop : loops) {
      loop.watchCalls();
      if (newSecond) {
        loop.watch();
      }
      if (loop.stillSeconds() >= EXIT_AFTER_SECONDS) {
        throw new IllegalStateException(
            loop.name() + " has been stuck for " + EXIT_AFTER_SECONDS + " s");
      }
    }
    topics.look();
    progress.look();
  }

  boolean isLive() {
    return loops.stream().allMatch(loop -> loop.stillSeconds() < NOT_LIVE_AFTER_SECONDS);
  }

  boolean isReady() {
    return loops.stream().allMatch(LoopThread::isReady);
  }
}
