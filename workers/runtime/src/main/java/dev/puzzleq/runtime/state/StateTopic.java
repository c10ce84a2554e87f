package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicInfo;
import dev.puzzleq.runtime.job.Handler;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * A puzzle's state topic, as the worker found it at start.
 *
 * @param id changes if the topic is deleted and made again
 * @param events the name of the puzzle's events topic
 * @param wayOut what an operator can do once the state is beyond use
 */
public record StateTopic(
    Handler.Stateful handler, String name, Uuid id, Homes homes, String events, String wayOut) {
  /** Deleting the request topic deletes the group's offsets too, and no old job can run again. */
  public static String wayOut(Topics topics, Handler.Stateful handler) {
    return "To start afresh, %sstop the workers, delete the topics %s and %s, and with them %s, start the workers, and `puzzleq submit` an export if you have one"
        .formatted(
            handler
                .exportCommand()
                .map(command -> "save what is there with `" + command + "`, ")
                .orElse(""),
            topics.requests(handler.puzzle()),
            topics.state(handler.puzzle()),
            topics.events(handler.puzzle()));
  }

  static String recordsDeleted(TopicPartition partition, String wayOut) {
    return "records have been deleted from %s, so its state is not whole; it needs cleanup.policy=compact alone. %s"
        .formatted(partition, wayOut);
  }

  public void checkIsStill(TopicInfo found) {
    if (!found.id().equals(id)) {
      throw deleted();
    }
  }

  /** Jobs are forwarded, and events written, to the partition with their home's number. */
  public void checkHasHomes(String topic, int partitions) {
    if (partitions < homes.count()) {
      throw new CannotRun(
          "%s needs a partition for each of the %d homes; add partitions with `kafka-topics.sh --alter`"
              .formatted(topic, homes.count()));
    }
  }

  public CannotRun deleted() {
    return new CannotRun(
        "the state topic %s was deleted under this worker, and its state is lost. %s"
            .formatted(name, wayOut));
  }
}
