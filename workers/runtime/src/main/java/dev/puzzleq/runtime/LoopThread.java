package dev.puzzleq.runtime;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.loop.Loop;
import dev.puzzleq.runtime.loop.Wiring;
import dev.puzzleq.runtime.watch.Contact;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A loop on real clients and a thread of its own, with the signs by which its health is judged. */
final class LoopThread {
  private static final Logger LOG = LoggerFactory.getLogger(LoopThread.class);

  private static final Duration RIVAL_ANSWERS_WITHIN = Duration.ofSeconds(30);

  private final Contact contact;
  private final Clients clients;
  private final Function<Clients, Wiring> wiring;
  private final CompletableFuture<?> stop;
  private final Thread thread;

  private volatile Optional<Loop> running = Optional.empty();
  private volatile BooleanSupplier heartbeatsGoOut = () -> true;
  private volatile boolean stepped;
  private volatile int stillSeconds;

  /** Runs until {@code stop} completes, and completes it if the loop cannot go on. */
  LoopThread(
      ThreadIds ids,
      Contact contact,
      Clients clients,
      Function<Clients, Wiring> wiring,
      CompletableFuture<?> stop) {
    this.contact = contact;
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
      heartbeatsGoOut = Clients.heartbeatsGoOut(wired.consumer());
      while (!stop.isDone()) {
        loop.step();
        stepped = true;
      }
      loop.finish();
    } finally {
      running = Optional.empty();
      heartbeatsGoOut = () -> true;
    }
  }

  /** Called once a second. Counting calls, not time, keeps a frozen process from seeming stuck. */
  void watch() {
    stillSeconds = stepped ? 0 : stillSeconds + 1;
    stepped = false;
    contact.look(heartbeatsGoOut.getAsBoolean());
  }

  /** Called ten times a second. */
  void watchCalls() {
    clients.watchPoll();
  }

  int stillSeconds() {
    return stillSeconds;
  }

  boolean isReady() {
    return running.filter(Loop::isReady).isPresent() && !contact.isLost();
  }

  String name() {
    return thread.getName();
  }

  void join(long deadlineNanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
  }
}
