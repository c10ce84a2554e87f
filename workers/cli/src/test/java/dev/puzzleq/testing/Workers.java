package dev.puzzleq.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.handlers.Puzzles;
import dev.puzzleq.runtime.Worker;
import dev.puzzleq.runtime.WorkerSettings;
import java.time.Duration;
import java.util.Map;

/**
 * Workers for all puzzles in the test's JVM, ready for jobs, and a client that closes with them.
 */
public final class Workers implements AutoCloseable {
  private final Worker worker;
  private final PuzzleClient client;

  Workers(Map<String, String> connection, Topics topics) {
    var clients = new ClientSettings(connection);
    worker = Worker.start(WorkerSettings.of(clients, topics), Puzzles.all(), null);
    client =
        PuzzleClient.builder(clients.bootstrapServers())
            .topicPrefix(topics.prefix())
            .properties(connection)
            .build();
    try {
      assertThat(worker.awaitReady(Duration.ofMinutes(1))).as("the workers are ready").isTrue();
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  public PuzzleClient client() {
    return client;
  }

  @Override
  public void close() {
    client.close();
    worker.close();
  }
}
