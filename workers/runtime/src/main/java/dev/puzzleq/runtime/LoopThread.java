package dev.puzzleq.runtime;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.loop.Loop;
import dev.puzzleq.runtime.loop.Wiring;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A loop on real clients and a thread of its own, with the signs by which its health is judged. */
final class LoopThread {
  private static final Logger LOG = LoggerFactory.getLogger(LoopThread.class);

  static final Duration TICK = Duration.ofMillis(100);
  private static final Duration NAME_JOB_AFTER = Duration.ofSeconds(10);
  private static final Duration NOT_LIVE_AFTER = Duration.ofMinutes(1);
  private static final Duration EXIT_AFTER = Duration.ofMinutes(2);
  private static final Duration RIVAL_ANSWERS_WITHIN = Duration.ofSeconds(30);

  private final Clients clients;
  private final Function<Clients, Wiring> wiring;
  private final CompletableFuture<?> stop;
  private final Thread thread;

  private volatile Optional<Loop> running = Optional.empty();

  private volatile @Nullable Consumer<?, ?> consumer;
  private volatile boolean stepped;
  private volatile Duration still = Duration.ZERO;

  /** Runs until {@code stop} completes, and completes it if the loop cannot go on. */
  LoopThread(
      ThreadIds ids, Clients clients, Function<Clients, Wiring> wiring, CompletableFuture<?> stop) {
    this.clients = clients;
    this.wiring = wiring;
    this.stop = stop;
    thread = new Thread(this::run, ids.threadName());
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * A coordinator that is back from a crash can hold an outdated id for a static member, and fence
   * it although it has no rival. A fenced loop therefore joins once more. If two workers do share
   * an instance id, the older one is the first to be fenced twice within 30 s, and exits.
   */
  private void run() {
    try (clients) {
      long fencedAt = System.nanoTime() - RIVAL_ANSWERS_WITHIN.toNanos();
      while (!stop.isDone()) {
        try {
          runLoop(wiring.apply(clients));
        } catch (CannotRun e) {
          if (!Failures.has(e, FencedInstanceIdException.class)
              || System.nanoTime() - fencedAt < RIVAL_ANSWERS_WITHIN.toNanos()) {
            throw e;
          }
          fencedAt = System.nanoTime();
          LOG.warn("Kafka says that this instance id is taken; joining once more to be sure");
        }
      }
    } catch (RuntimeException | Error failure) {
      stop.completeExceptionally(failure);
    }
  }

  private void runLoop(Wiring wired) {
    try (var loop = new Loop(wired)) {
      running = Optional.of(loop);
      consumer = wired.pollRecords() == 1 ? null : wired.consumer(); // one record has to pass
      while (!stop.isDone()) {
        loop.step();
        stepped = true;
      }
      loop.finish();
    } finally {
      running = Optional.empty();
      consumer = null;
    }
  }

  /**
   * Called on each tick, by another thread. Counting calls, not time, keeps a frozen process from
   * seeming stuck.
   */
  void watch() {
    if (consumer instanceof BoundedConsumer bounded) {
      bounded.brake();
    }
    Duration now = stepped ? Duration.ZERO : still.plus(TICK);
    stepped = false;
    still = now;
    Optional<String> job = running.flatMap(Loop::jobInHand);
    if (job.isPresent() && (now.equals(NAME_JOB_AFTER) || now.equals(EXIT_AFTER))) {
      LOG.error(
          "the job at %s has not returned for %d s. To skip it, and no other, restart the workers with --skip-job %1$s"
              .formatted(job.get(), now.toSeconds()));
    }
    if (now.equals(EXIT_AFTER)) {
      throw new IllegalStateException(thread.getName() + " has been stuck for two minutes");
    }
  }

  boolean isLive() {
    return still.compareTo(NOT_LIVE_AFTER) < 0;
  }

  boolean isReady() {
    return running.filter(Loop::isReady).isPresent();
  }

  void join(long deadlineNanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
  }
}
