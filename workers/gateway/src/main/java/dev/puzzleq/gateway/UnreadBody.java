package dev.puzzleq.gateway;

import java.time.Duration;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * The rest of a body whose call has been refused. Many clients read nothing until they have sent
 * everything, so closing the connection at once would show them a broken pipe and not the refusal.
 */
final class UnreadBody {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** Enough to reach the end of a small body that came with its headers. */
  private static final int CHUNKS_TO_SKIP = 3;

  private UnreadBody() {}

  static boolean remainsOf(Request request) {
    for (int i = 0; i < CHUNKS_TO_SKIP; i++) {
      Content.Chunk chunk = request.read();
      if (chunk == null || Content.Chunk.isFailure(chunk)) {
        return true;
      }
      chunk.release();
      if (chunk.isLast()) {
        return false;
      }
    }
    return true;
  }

  /** Drops what the caller still sends, for a few seconds at most, and then ends the exchange. */
  static void discard(Request request, EndPoint connection, Callback done) {
    Scheduler.Task cutOff =
        request.getComponents().getScheduler().schedule(connection::close, PATIENCE);
    Content.Source.consumeAll(
        request,
        Callback.from(
            () -> {
              cutOff.cancel();
              done.succeeded();
            }));
  }
}
