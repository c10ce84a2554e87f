package dev.puzzleq.embedded;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Workers for all five puzzles, ready for jobs by the time {@code start} returns. */
public final class EmbeddedPuzzleq implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final @Nullable EmbeddedBroker broker;
  private final String bootstrapServers;
  private final Worker worker;
  private final PuzzleClient client;

  private EmbeddedPuzzleq(
      @Nullable EmbeddedBroker broker,
      String bootstrapServers,
      String topicPrefix,
      Map<String, String> properties) {
    this.broker = broker;
    this.bootstrapServers = bootstrapServers;
    var topics = new Topics(topicPrefix);
    var given = new HashMap<>(properties);
    given.put("bootstrap.servers", bootstrapServers);
    var settings = WorkerSettings.of(new ClientSettings(given), topics);
    worker = Worker.start(settings, Puzzles.all(), null);
    client =
        PuzzleClient.builder(bootstrapServers).topicPrefix(topicPrefix).properties(given).build();
    try {
      if (!worker.awaitReady(PATIENCE)) {
        throw new IllegalStateException(
            "the workers were not ready within "
                + PATIENCE.toSeconds()
                + " s; is Kafka at "
                + bootstrapServers
                + "?");
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** With a broker of their own, which needs no Docker. */
  public static EmbeddedPuzzleq start() {
    EmbeddedBroker broker = EmbeddedBroker.start();
    return new EmbeddedPuzzleq(broker, broker.bootstrapServers(), Topics.DEFAULT_PREFIX, Map.of());
  }

  /** On the caller's broker, such as a Testcontainers {@code KafkaContainer}. */
  public static EmbeddedPuzzleq start(String bootstrapServers) {
    return start(bootstrapServers, Topics.DEFAULT_PREFIX, Map.of());
  }

  /** A prefix keeps tests on one broker apart. The properties are Kafka client properties. */
  public static EmbeddedPuzzleq start(
      String bootstrapServers, String topicPrefix, Map<String, String> properties) {
    return new EmbeddedPuzzleq(null, bootstrapServers, topicPrefix, properties);
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  /** A client for these workers, which closes with them. */
  public PuzzleClient client() {
    return client;
  }

  @Override
  public void close() {
    client.close();
    worker.close();
    if (broker != null) {
      broker.close();
    }
  }
}
