package dev.puzzleq.runtime;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.loop.Loop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A loop on real clients and a thread of its own, with the signs by which its health is judged. */
final class LoopThread {
  private static final Logger LOG = LoggerFactory.getLogger(LoopThread.class);
  private static final Duration WARY_TIME = Duration.ofMinutes(1);
  private static final int LATELY_SECONDS = 60;

  private final Clients clients;
  private final Function<Consumer<byte[], byte[]>, Loop> newLoop;
  private final Thread thread;
  private final CompletableFuture<?> ended;
  private volatile BooleanSupplier ready = () -> false;
  private volatile BooleanSupplier inTouch = () -> true;
  private volatile boolean stepped;
  private volatile int stillSeconds;
  private volatile boolean outageLately;
  private int secondsInTouch;
  private boolean wasInTouch = true;

  /** Runs until {@code ended} completes, and completes it if the loop cannot go on. */
  LoopThread(
      String name,
      Clients clients,
      Function<Consumer<byte[], byte[]>, Loop> newLoop,
      CompletableFuture<?> ended) {
    this.clients = clients;
    this.newLoop = newLoop;
    this.ended = ended;
    thread = new Thread(this::run, name);
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * No deserializer sees a record that has neither key nor value, so its headers escape {@link
   * PollBudget}. Dying of them would leave the same records to kill the next worker.
   */
  private void run() {
    try (clients) {
      while (!ended.isDone()) {
        try {
          runLoop(false, ended::isDone);
        } catch (CannotRun e) {
          // A coordinator that is back from a crash can take a static member for its own rival.
          if (!Failures.has(e, FencedInstanceIdException.class) || !outageLately) {
            throw e;
          }
          outageLately = false;
          LOG.warn("fenced just after an outage; joining once more");
        } catch (Clients.PollTooLarge e) {
          LOG.warn("one poll did not fit the heap; reading record by record for a minute");
          long start = System.nanoTime();
          runLoop(true, () -> ended.isDone() || System.nanoTime() - start > WARY_TIME.toNanos());
        }
      }
    } catch (RuntimeException | Error failure) {
      ended.completeExceptionally(failure);
    }
  }

  private void runLoop(boolean wary, BooleanSupplier done) {
    Consumer<byte[], byte[]> consumer = clients.consumer(wary);
    try (Loop loop = newLoop.apply(consumer)) {
      ready = loop::isReady;
      inTouch = Clients.inTouch(consumer);
      while (!done.getAsBoolean()) {
        loop.step();
        stepped = true;
      }
      loop.finish();
    } finally {
      ready = () -> false;
    }
  }

  /** Called once a second. Counting calls, not time, keeps a frozen process from seeming stuck. */
  void watch() {
    stillSeconds = stepped ? 0 : stillSeconds + 1;
    stepped = false;
    if (inTouch.getAsBoolean() != wasInTouch) {
      wasInTouch = !wasInTouch;
      if (wasInTouch) {
        LOG.info("{} is in touch with Kafka again", name());
      } else {
        LOG.warn("{} has lost touch with Kafka; waiting for it", name());
      }
    }
    secondsInTouch = wasInTouch ? secondsInTouch + 1 : 0;
    outageLately = !wasInTouch || (outageLately && secondsInTouch < LATELY_SECONDS);
  }

  int stillSeconds() {
    return stillSeconds;
  }

  boolean isReady() {
    return ready.getAsBoolean() && inTouch.getAsBoolean();
  }

  String name() {
    return thread.getName();
  }

  void join(long deadlineNanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
  }
}
