package dev.puzzleq.runtime;

import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Group;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.loop.Loop;
import dev.puzzleq.runtime.loop.Wiring;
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
  private static final int SECONDS_TO_ANSWER = 2;

  private enum Contact {
    IN_TOUCH,
    REBALANCING,
    LOST
  }

  private final ThreadIds ids;
  private final Clients clients;
  private final Function<Clients, Wiring> wiring;
  private final CompletableFuture<?> stop;
  private final Thread thread;
  private final Question<Group> coordinator = new Question<>(System::nanoTime);

  private volatile Optional<Loop> running = Optional.empty();
  private volatile BooleanSupplier heartbeatsGoOut = () -> true;
  private volatile Contact contact = Contact.IN_TOUCH;
  private volatile boolean stepped;
  private volatile int stillSeconds;
  private int secondsUnanswered;

  /** Runs until {@code stop} completes, and completes it if the loop cannot go on. */
  LoopThread(
      ThreadIds ids, Clients clients, Function<Clients, Wiring> wiring, CompletableFuture<?> stop) {
    this.ids = ids;
    this.clients = clients;
    this.wiring = wiring;
    this.stop = stop;
    thread = new Thread(this::run, ids.queue() + "-" + ids.thread());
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

  /**
   * Called once a second. Counting calls, not time, keeps a frozen process from seeming stuck.
   *
   * <p>Heartbeats stop both when Kafka is away and during a long rebalance. So when they do, this
   * asks the group's coordinator whether it is there.
   */
  void watch(Cluster cluster) {
    stillSeconds = stepped ? 0 : stillSeconds + 1;
    stepped = false;
    if (heartbeatsGoOut.getAsBoolean()) {
      coordinator.cancel();
      secondsUnanswered = 0;
      enter(Contact.IN_TOUCH);
      return;
    }
    Optional<Group> group = coordinator.poll(() -> cluster.group(ids.group()));
    secondsUnanswered = group.isPresent() ? 0 : secondsUnanswered + 1;
    if (secondsUnanswered > SECONDS_TO_ANSWER) {
      enter(Contact.LOST);
    } else if (group.isPresent() && !group.get().stable()) {
      enter(Contact.REBALANCING);
    }
  }

  private void enter(Contact next) {
    if (next == contact) {
      return;
    }
    if (next == Contact.LOST) {
      LOG.warn("{} has lost touch with Kafka; waiting for it", name());
    } else if (contact == Contact.LOST) {
      LOG.info("{} is in touch with Kafka again", name());
    }
    if (next == Contact.REBALANCING) {
      LOG.info("{} is waiting for a rebalance, which needs every member of its group", name());
    }
    contact = next;
  }

  /** Called ten times a second. */
  void watchSends() {
    running.ifPresent(Loop::watchSends);
  }

  int stillSeconds() {
    return stillSeconds;
  }

  boolean isReady() {
    return running.filter(Loop::isReady).isPresent() && contact != Contact.LOST;
  }

  String name() {
    return thread.getName();
  }

  void join(long deadlineNanos) throws InterruptedException {
    TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
  }
}
