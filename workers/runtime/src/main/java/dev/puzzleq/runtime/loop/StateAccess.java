package dev.puzzleq.runtime.loop;

import dev.puzzleq.runtime.state.Homes;
import dev.puzzleq.runtime.state.Store;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;

/** What a thread needs for a puzzle that keeps state. The reader belongs to no group. */
public record StateAccess(
    String topic,
    Homes homes,
    String noun,
    Supplier<Store> newStore,
    Consumer<byte[], byte[]> reader) {}
