package dev.puzzleq.gateway;

import dev.puzzleq.client.Reply;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The gateway's Kafka side. */
interface Jobs extends AutoCloseable {
  /**
   * Never blocks. The future ends within the timeout, with the reply or a {@link Refusal}.
   * Cancelling it lets go of the job, which may still run.
   */
  CompletableFuture<Reply<byte[]>> send(
      String puzzle, byte @Nullable [] key, byte[] request, Map<String, byte[]> headers);

  boolean isReady();

  @Override
  void close();
}
