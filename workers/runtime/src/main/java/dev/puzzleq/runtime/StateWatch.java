package dev.puzzleq.runtime;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.Failures;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.state.StateAudit;
import dev.puzzleq.runtime.state.StateTopic;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Ends the worker when its state topic has been deleted, even while no job comes. A producer
 * carries on into a topic that was made again; only the topic's id shows that the earlier records
 * are gone.
 */
final class StateWatch implements Runnable {
  /** A broker that lags behind the controller can miss a new topic for a moment. */
  private static final int MISSES_TO_BE_SURE = 3;

  private final Admin admin;
  private final StateTopic state;
  private final String wayOut;
  private int misses;

  StateWatch(Admin admin, Topics topics, String puzzle, StateTopic state) {
    this.admin = admin;
    this.state = state;
    this.wayOut = StateAudit.startAfresh(topics, puzzle);
  }

  @Override
  public void run() {
    misses = isStillThere() ? 0 : misses + 1;
    if (misses >= MISSES_TO_BE_SURE) {
      throw new CannotRun(
          "the state topic %s was deleted under this worker, and its state is lost. To start afresh, %s"
              .formatted(state.name(), wayOut));
    }
  }

  private boolean isStillThere() {
    try {
      return Failures.await(admin.describeTopics(List.of(state.name())).allTopicNames())
          .values()
          .stream()
          .allMatch(topic -> topic.topicId().equals(state.id()));
    } catch (UnknownTopicOrPartitionException e) {
      return false;
    }
  }
}
