package dev.puzzleq.embedded;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Workers for the built-in puzzles and for the caller's own, ready for jobs by the time {@code
 * start} returns. The caller's are those that a services file on its class path lists. They run in
 * a process of their own, so the caller's libraries cannot clash with theirs. That process ends,
 * and deletes its files, on {@link #close} or when this JVM ends in any way.
 */
public final class EmbeddedPuzzleq implements AutoCloseable {
  private final FixtureProcess process;
  private final String bootstrapServers;
  private final PuzzleClient client;

  private EmbeddedPuzzleq(
      String topicPrefix, Map<String, String> properties, List<Class<?>> puzzles) {
    // These two refuse wrong settings before there is a process.
    var topics = new Topics(topicPrefix);
    var unused = new ClientSettings(properties);
    process = FixtureProcess.start(topics, properties, puzzles);
    try {
      bootstrapServers = process.awaitAddress();
      client =
          PuzzleClient.builder(bootstrapServers)
              .topicPrefix(topicPrefix)
              .properties(properties)
              .build();
    } catch (RuntimeException | Error e) {
      process.close();
      throw e;
    }
  }

  /** With a broker of their own, which needs no Docker. */
  public static EmbeddedPuzzleq start() {
    return new EmbeddedPuzzleq(Topics.DEFAULT_PREFIX, Map.of(), List.of());
  }

  /** As {@link #start()}, and with these puzzle classes too, which need no services file. */
  public static EmbeddedPuzzleq start(Class<?>... puzzles) {
    return new EmbeddedPuzzleq(Topics.DEFAULT_PREFIX, Map.of(), List.of(puzzles));
  }

  /** On the caller's broker, such as a Testcontainers {@code KafkaContainer}. */
  public static EmbeddedPuzzleq start(String bootstrapServers) {
    return start(bootstrapServers, Topics.DEFAULT_PREFIX, Map.of());
  }

  /**
   * A prefix keeps tests on one broker apart. The properties are Kafka client properties, and may
   * name classes on the caller's class path, such as a login module.
   */
  public static EmbeddedPuzzleq start(
      String bootstrapServers, String topicPrefix, Map<String, String> properties) {
    var given = new HashMap<>(properties);
    given.put("bootstrap.servers", bootstrapServers);
    return new EmbeddedPuzzleq(topicPrefix, given, List.of());
  }

  public String bootstrapServers() {
    return bootstrapServers;
  }

  /**
   * The address of an HTTP gateway to these workers, such as {@code http://127.0.0.1:41234}. It is
   * on loopback and needs no token. The first call starts it.
   */
  public String gatewayUrl() {
    return process.awaitGateway();
  }

  /** A client for these workers, which closes with them. */
  public PuzzleClient client() {
    return client;
  }

  @Override
  public void close() {
    try (process) {
      client.close();
    }
  }
}
