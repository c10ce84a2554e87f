package dev.puzzleq.gateway;

import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.wire.Rejection;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * Reads one body as it arrives, holding no thread in between. Jetty's own readers bound each body,
 * but not all of them together. Memory is taken for the bytes received, not the length announced.
 */
final class Upload implements Transfers.Transfer {
  private final Request request;
  private final Transfers transfers;
  private final Admission admission;
  private final CompletableFuture<byte[]> body = new CompletableFuture<>();
  private byte @Nullable [] buffer = new byte[0];
  private int size;

  private Upload(Request request, Transfers transfers, Admission admission) {
    this.request = request;
    this.transfers = transfers;
    this.admission = admission;
  }

  /** Throws a {@link Refusal} if the headers already rule the body out, or fails with one later. */
  static CompletableFuture<byte[]> read(Request request, Transfers transfers, Admission admission) {
    if (request.getLength() > Limits.VALUE_BYTES) {
      Rejection tooLarge = Rejection.tooLarge(request.getLength(), Limits.VALUE_BYTES);
      throw Refusal.of(tooLarge.code(), String.valueOf(tooLarge.getMessage()));
    }
    String encoding = request.getHeaders().get(HttpHeader.CONTENT_ENCODING);
    if (encoding != null && encoding.matches("(?i).*(gzip|deflate|br|zstd|compress).*")) {
      throw new Refusal(
          415, "BAD_REQUEST", "the body has a Content-Encoding; send it uncompressed");
    }
    var upload = new Upload(request, transfers, admission);
    upload.readAvailable();
    return upload.body;
  }

  private void readAvailable() {
    try {
      for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
        if (take(chunk)) {
          byte[] whole = Arrays.copyOf(buffer(), size);
          end();
          body.complete(whole);
          return;
        }
      }
      transfers.hold(this, buffer().length);
      request.demand(this::readAvailable);
    } catch (Refusal refusal) {
      end();
      body.completeExceptionally(refusal);
    }
  }

  /** Returns whether the body is now whole. */
  private boolean take(Content.Chunk chunk) {
    try {
      admission.requireOpen();
      if (Content.Chunk.isFailure(chunk)) {
        throw chunk.getFailure() instanceof TimeoutException
            ? new Refusal(408, "REQUEST_TIMEOUT", "the rest of the body did not arrive in time")
            : new Refusal(400, "BAD_REQUEST", "the body is cut short, or its chunks are malformed");
      }
      append(chunk.getByteBuffer());
      return chunk.isLast();
    } finally {
      chunk.release();
    }
  }

  private synchronized void append(ByteBuffer more) {
    int end = size + more.remaining();
    if (end > Limits.VALUE_BYTES) {
      throw Refusal.of(
          ErrorCode.LIMIT_EXCEEDED,
          "the request is over the limit of %s bytes; split it into several jobs"
              .formatted(Limits.VALUE_BYTES));
    }
    byte[] room = buffer();
    if (end > room.length) {
      room = Arrays.copyOf(room, Math.min(Math.max(end, 2 * size), Limits.VALUE_BYTES));
      buffer = room;
    }
    more.get(room, size, end - size);
    size = end;
  }

  private synchronized byte[] buffer() {
    if (buffer == null) {
      throw Refusal.notSent("the body stalled, and other calls needed its memory");
    }
    return buffer;
  }

  private void end() {
    transfers.release(this);
    giveUp();
  }

  /** The caller hears of it when it sends more. */
  @Override
  public synchronized void giveUp() {
    buffer = null;
  }
}
