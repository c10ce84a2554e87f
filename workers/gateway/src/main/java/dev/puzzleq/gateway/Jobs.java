package dev.puzzleq.gateway;

import dev.puzzleq.client.Following;
import dev.puzzleq.client.KeyEvent;
import dev.puzzleq.client.Reply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The gateway's Kafka side. */
interface Jobs extends AutoCloseable {
  /**
   * Never blocks. The future ends within the timeout, with the reply or a {@link Refusal}.
   * Cancelling it lets go of the job, which may still run.
   */
  CompletableFuture<Reply<byte[]>> send(
      String puzzle, byte @Nullable [] key, byte[] request, Map<String, byte[]> headers);

  /** Never blocks. It throws a {@link Refusal} while Kafka is away. */
  Following follow(String puzzle, byte[] key, long version, Consumer<List<KeyEvent>> listener);

  boolean isReady();

  @Override
  void close();
}
