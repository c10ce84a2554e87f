package dev.puzzleq.runtime.watch;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.Group;
import dev.puzzleq.runtime.cluster.Question;
import dev.puzzleq.runtime.cluster.ThreadIds;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether one thread is in touch with Kafka. Its heartbeats stop both when Kafka is away and during
 * a long rebalance. So when they do, this asks the group's coordinator whether it is there.
 */
public final class Contact {
  private static final Logger LOG = LoggerFactory.getLogger(Contact.class);

  private static final int SECONDS_TO_ANSWER = 2;

  private enum State {
    IN_TOUCH,
    REBALANCING,
    LOST
  }

  private final ThreadIds ids;
  private final Cluster cluster;
  private final Question<Group> coordinator;
  private volatile State state = State.IN_TOUCH;
  private int secondsUnanswered;

  public Contact(ThreadIds ids, Cluster cluster, LongSupplier clock) {
    this.ids = ids;
    this.cluster = cluster;
    coordinator = new Question<>(clock);
  }

  /** To be called once a second. */
  public void look(boolean heartbeatsGoOut) {
    if (heartbeatsGoOut) {
      coordinator.cancel();
      secondsUnanswered = 0;
      enter(State.IN_TOUCH);
      return;
    }
    Optional<Group> group = coordinator.poll(() -> cluster.group(ids.group()));
    secondsUnanswered = group.isPresent() ? 0 : secondsUnanswered + 1;
    if (secondsUnanswered > SECONDS_TO_ANSWER) {
      enter(State.LOST);
    } else if (group.isPresent() && !group.get().stable()) {
      enter(State.REBALANCING);
    }
  }

  public boolean isLost() {
    return state == State.LOST;
  }

  private void enter(State next) {
    if (next == state) {
      return;
    }
    String thread = ids.threadName();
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
