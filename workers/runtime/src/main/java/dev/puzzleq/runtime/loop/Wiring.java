package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.cluster.ThreadIds;
import dev.puzzleq.runtime.cluster.TopicPlan;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.reply.ReplyTopics;
import dev.puzzleq.runtime.state.Home;
import dev.puzzleq.runtime.state.StateTopic;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * All that a loop takes from outside: real clients in a worker, fakes in the simulation.
 *
 * @param state null for a stateless puzzle
 * @param metadataUpdates counts the times that the consumer has taken in new metadata
 * @param producers makes producers that all have the thread's transactional id
 * @param stateReaders makes a consumer in no group
 * @param unsafeTopics those whose settings would lose data. All of a worker's threads share the set
 * @param batchBytes how much output may be held unsent
 * @param pollRecords the most records that one poll returns
 * @param clock nanoseconds, for timing
 * @param calendar the time of day, for deadlines
 */
public record Wiring(
    Handler handler,
    @Nullable StateTopic state,
    Home.Limits limits,
    ThreadIds ids,
    ReplyTopics replyTopics,
    Set<String> skippedJobs,
    Consumer<byte[], byte[]> consumer,
    LongSupplier metadataUpdates,
    Supplier<Producer<byte[], byte[]>> producers,
    Supplier<Consumer<byte[], byte[]>> stateReaders,
    Cluster cluster,
    String clusterId,
    Meters meters,
    Set<String> unsafeTopics,
    long batchBytes,
    int pollRecords,
    LongSupplier clock,
    InstantSource calendar) {
  /** The topic that this loop reads. */
  String requests() {
    return ids.topics().requests(ids.queue());
  }

  /** The deployment's topics that this loop cannot do without. */
  List<TopicPlan> ownTopics() {
    return TopicPlan.all(ids.topics(), List.of(handler));
  }
}
