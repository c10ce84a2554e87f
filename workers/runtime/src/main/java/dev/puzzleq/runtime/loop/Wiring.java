package dev.puzzleq.runtime.loop;

import dev.puzzleq.contracts.Topics;
import dev.puzzleq.runtime.cluster.Cluster;
import dev.puzzleq.runtime.job.Handler;
import dev.puzzleq.runtime.job.ReplyTopics;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/**
 * All that a loop takes from outside: real clients in a worker, fakes in the simulation.
 *
 * @param producers makes producers that all have one transactional id
 * @param batchBytes how much unsent output may be held
 * @param clock nanoseconds
 */
public record Wiring(
    Handler handler,
    Topics topics,
    ReplyTopics replyTopics,
    Consumer<byte[], byte[]> consumer,
    Supplier<Producer<byte[], byte[]>> producers,
    Cluster cluster,
    @Nullable StateAccess state,
    Meters meters,
    long batchBytes,
    LongSupplier clock) {}
