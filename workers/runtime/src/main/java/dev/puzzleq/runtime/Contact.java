package dev.puzzleq.runtime;

import dev.puzzleq.runtime.cluster.Group;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a thread that has lost touch with Kafka from one that waits in a long rebalance. Heartbeats
 * stop in both cases, so when they do, this asks the group's coordinator whether it is there.
 */
final class Contact {
  private static final Logger LOG = LoggerFactory.getLogger(Contact.class);
  private static final int SECONDS_TO_ANSWER = 2;

  private enum State {
    IN_TOUCH,
    REBALANCING,
    LOST
  }

  private final String thread;
  private final Supplier<CompletableFuture<Group>> askCoordinator;
  private volatile State state = State.IN_TOUCH;
  private @Nullable CompletableFuture<Group> question;
  private int secondsUnanswered;

  Contact(String thread, Supplier<CompletableFuture<Group>> askCoordinator) {
    this.thread = thread;
    this.askCoordinator = askCoordinator;
  }

  boolean isLost() {
    return state == State.LOST;
  }

  /** Called once a second. */
  void update(boolean heartbeatsGoOut) {
    CompletableFuture<Group> asked = question;
    if (heartbeatsGoOut) {
      question = null;
      enter(State.IN_TOUCH);
    } else if (asked != null && !asked.isDone()) {
      if (++secondsUnanswered >= SECONDS_TO_ANSWER) {
        enter(State.LOST);
      }
    } else {
      if (asked != null && asked.isCompletedExceptionally()) {
        enter(State.LOST);
      } else if (asked != null && !asked.join().stable()) {
        enter(State.REBALANCING);
      }
      secondsUnanswered = 0;
      question = askCoordinator.get();
    }
  }

  private void enter(State next) {
    if (next == state) {
      return;
    }
    if (next == State.LOST) {
      LOG.warn("{} has lost touch with Kafka; waiting for it", thread);
    } else if (state == State.LOST) {
      LOG.info("{} is in touch with Kafka again", thread);
    }
    if (next == State.REBALANCING) {
      LOG.info("{} is waiting for a rebalance, which needs every member of its group", thread);
    }
    state = next;
  }
}
