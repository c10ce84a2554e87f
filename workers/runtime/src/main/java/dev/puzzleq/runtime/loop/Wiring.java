package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.job.ReplyTopics;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;

/**
 * All that a loop takes from outside: real clients in a worker, fakes in the simulation.
 *
 * @param producers makes producers that all have the thread's transactional id
 * @param batchBytes how much output may be held unsent
 * @param pollRecords the most records that one poll returns
 * @param clock nanoseconds, for timing
 * @param calendar the time of day, for deadlines and for ages that must count a machine's sleep
 */
public record Wiring(
    Puzzle puzzle,
    ThreadIds ids,
    ReplyTopics replyTopics,
    Consumer<byte[], byte[]> consumer,
    Supplier<Producer<byte[], byte[]>> producers,
    Cluster cluster,
    Meters meters,
    long batchBytes,
    int pollRecords,
    LongSupplier clock,
    InstantSource calendar) {

  String requests() {
    return ids.topics().requests(ids.puzzle());
  }

  String responses() {
    return ids.topics().responses(ids.puzzle());
  }

  /** The deployment's topics that this loop cannot do without. */
  Set<String> ownTopics() {
    var topics = new HashSet<>(List.of(requests(), responses(), ids.topics().deadLetters()));
    if (puzzle instanceof Puzzle.Stateful stateful) {
      topics.add(stateful.topic().name());
    }
    return topics;
  }
}
