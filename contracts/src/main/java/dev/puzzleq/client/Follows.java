package dev.puzzleq.client;

import dev.puzzleq.contracts.HeaderNames;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.Wallgrid;
import dev.puzzleq.contracts.internal.ClientSettings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Gives each follower of a client its puzzle's reader, and a grid's follower its snapshots. */
final class Follows {
  /** Being read-only also keeps the worker from merging the changes on its two sides. */
  private static final CallOptions READ_ONLY =
      CallOptions.NONE.withHeader(HeaderNames.READ_ONLY, new byte[0]);

  private final Calls calls;
  private final Map<String, Object> config;
  private final Topics topics;
  private final Duration timeout;
  private final Map<String, EventReader> readers = new HashMap<>();

  Follows(Calls calls, ClientSettings settings, Topics topics, Duration timeout) {
    this.calls = calls;
    this.config = settings.consumer(Map.of("fetch.max.bytes", 2 << 20));
    this.topics = topics;
    this.timeout = timeout;
  }

  synchronized void add(String puzzle, byte[] key, Follower follower) {
    if (key.length == 0 || key.length > Limits.KEY_BYTES) {
      throw new IllegalArgumentException("a key has 1 to " + Limits.KEY_BYTES + " bytes");
    }
    RuntimeException ended = calls.ended();
    if (ended != null) {
      follower.fail(ended);
      return;
    }
    Supplier<Feed> feed =
        () -> new Feed(puzzle.equals(Wallgrid.PUZZLE) ? () -> snapshot(key) : null);
    EventReader reader = readers.get(puzzle);
    if (reader == null || !reader.add(ByteBuffer.wrap(key), follower, feed)) {
      var bytes = new ByteArrayDeserializer();
      reader =
          new EventReader(
              topics.events(puzzle), new KafkaConsumer<>(config, bytes, bytes), timeout);
      reader.add(ByteBuffer.wrap(key), follower, feed);
      readers.put(puzzle, reader);
      PuzzleClient.daemons("puzzleq-events-" + puzzle).newThread(reader::run).start();
    }
  }

  private CompletableFuture<KeyEvent> snapshot(byte[] key) {
    var show = new Outgoing(Wallgrid.PUZZLE, key, JsonOut.bytes(new Wallgrid.Show()), READ_ONLY);
    return calls.sendAtOnce(show).thenApply(Follows::asSnapshot);
  }

  private static KeyEvent asSnapshot(Reply<byte[]> shown) {
    byte[] grid = PuzzleClient.resultOf(shown).asJson();
    return new KeyEvent(
        0,
        shown.version(),
        JsonOut.bytes(
            out -> out.put("op", "snapshot").put("version", shown.version()).putFieldsOf(grid)));
  }

  synchronized void end(RuntimeException cause) {
    readers.values().forEach(reader -> reader.fail(cause));
  }
}
