package dev.puzzleq.runtime.state;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.CannotRun;
import dev.puzzleq.runtime.cluster.TopicInfo;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/**
 * A puzzle's state topic, as it was found at the start.
 *
 * @param id changes if the topic is deleted and made again
 * @param homes how many partitions the keys are spread over. It is recorded once, so adding
 *     partitions moves no state
 */
public record StateTopic(Topics topics, String puzzle, Uuid id, int homes) {
  public String name() {
    return topics.state(puzzle);
  }

  /** The partition that runs a key's jobs and holds its state, by the hash of Java's producer. */
  public int homeOf(byte[] key) {
    return Utils.toPositive(Utils.murmur2(key)) % homes;
  }

  /** What an operator should know and do if state is spread over fewer partitions than it could. */
  public Optional<String> advice(int requestPartitions) {
    if (homes > 1 && homes >= requestPartitions) {
      return Optional.empty();
    }
    return Optional.of(
        "%s has %s. Adding partitions adds no homes: stop writes, run `puzzleq keys %1$s --export`, make the request, state and events topics anew with more partitions, and `puzzleq submit` the export"
            .formatted(
                puzzle,
                homes == 1
                    ? "one home partition, so one thread runs all its commands"
                    : homes + " home partitions, so its other request partitions only forward"));
  }

  /**
   * Refuses a topic of its puzzle that the state cannot go on with. Jobs are forwarded, and events
   * written, to the partition with their home's number.
   */
  public void check(TopicInfo topic) {
    if (topic.name().equals(name()) && !topic.id().equals(id)) {
      throw beyondUse(
          "the state topic %s was deleted under this worker, and its state is lost"
              .formatted(name()));
    }
    if (topic.partitions() < homes
        && List.of(topics.requests(puzzle), name(), topics.events(puzzle)).contains(topic.name())) {
      throw new CannotRun(
          "%s needs a partition for each of the %d homes; add partitions with `kafka-topics.sh --alter`"
              .formatted(topic.name(), homes));
    }
  }

  /** Reads one of its records, and refuses one that no worker can have written there. */
  StateFormat.Stored read(ConsumerRecord<byte[], byte[]> record) {
    StateFormat.Stored stored = StateFormat.read(record);
    int right = record.partition();
    if (stored instanceof StateFormat.Entry entry) {
      right = homeOf(entry.name().get());
    } else if (stored instanceof StateFormat.Position position) {
      right = position.partition() % homes;
    }
    if (right != record.partition()) {
      throw copied(record, "belongs on partition " + right + " of " + homes);
    }
    return stored;
  }

  CannotRun copied(ConsumerRecord<?, ?> record, String sign) {
    return beyondUse(
        StateFormat.refusal(record, sign).getMessage()
            + ": this state is a copy or a mirror, and running on it would give wrong answers. Export from the original if you can");
  }

  CannotRun doesNotAddUp(TopicPartition partition) {
    return beyondUse(
        partition
            + " does not hold the state that was committed to it, as when its leader has been away for longer than delete.retention.ms and has missed deletions. If another replica was not away, make that the leader, rebuild this one, and start again. Otherwise what is there may hold keys that were deleted");
  }

  CannotRun recordsDeleted(TopicPartition partition) {
    return beyondUse(
        "records have been deleted from %s, so its state is not whole; it needs cleanup.policy=compact alone"
            .formatted(partition));
  }

  /** Deleting the request topic deletes the group's offsets too, and no old job can run again. */
  CannotRun beyondUse(String why) {
    return new CannotRun(
        "%s. To start afresh, save what is there with `puzzleq keys %s --export`, stop the workers, delete the topics %s and %s, and with them %s, start the workers, and `puzzleq submit` an export if you have one"
            .formatted(why, puzzle, topics.requests(puzzle), name(), topics.events(puzzle)));
  }
}
