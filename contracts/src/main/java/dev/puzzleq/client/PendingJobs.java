package dev.puzzleq.client;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The attempts that await a reply, by correlation id. */
final class PendingJobs {
  private static final int ID_BYTES = 24;

  /** One sending of a job. A retry is a new attempt, with a new correlation id. */
  static final class Attempt {
    final CompletableFuture<Reply<byte[]>> reply = new CompletableFuture<>();
    final byte[] correlationId;
    final String puzzle;
    private final long startedAt;
    private boolean sent;
    private boolean abandoned;

    private Attempt(byte[] correlationId, String puzzle, long startedAt, boolean sent) {
      this.correlationId = correlationId;
      this.puzzle = puzzle;
      this.startedAt = startedAt;
      this.sent = sent;
    }

    /** Returns false if the caller may have been told already that the job was not sent. */
    synchronized boolean startSending() {
      sent |= !abandoned;
      return !abandoned;
    }

    /** Whether this attempt, or an earlier one of the same job, was handed to the producer. */
    synchronized boolean sent() {
      return sent;
    }

    private synchronized void abandon() {
      abandoned = true;
    }
  }

  private final UUID client = UUID.randomUUID();
  private final AtomicLong sequence = new AtomicLong();
  private final Map<ByteBuffer, Attempt> pending = new ConcurrentHashMap<>();
  private final LongSupplier nanoTime;
  private volatile @Nullable RuntimeException ended;

  PendingJobs(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  Attempt add(String puzzle, boolean sentBefore) {
    byte[] id =
        ByteBuffer.allocate(ID_BYTES)
            .putLong(client.getMostSignificantBits())
            .putLong(client.getLeastSignificantBits())
            .putLong(sequence.incrementAndGet())
            .array();
    var attempt = new Attempt(id, puzzle, nanoTime.getAsLong(), sentBefore);
    pending.put(ByteBuffer.wrap(id), attempt);
    RuntimeException cause = ended;
    if (cause != null) {
      fail(attempt, unused -> cause);
    }
    return attempt;
  }

  /** Ignores the replies of other clients, and those that come too late. */
  void complete(byte[] correlationId, Reply<byte[]> reply) {
    Attempt attempt = pending.remove(ByteBuffer.wrap(correlationId));
    if (attempt != null) {
      attempt.reply.complete(reply);
    }
  }

  /** Stops the attempt from being sent, then asks for the cause, given whether it was sent. */
  void fail(Attempt attempt, Function<Boolean, Exception> cause) {
    if (pending.remove(ByteBuffer.wrap(attempt.correlationId)) != null) {
      attempt.abandon();
      attempt.reply.completeExceptionally(cause.apply(attempt.sent()));
    }
  }

  /** The attempts that have waited this long or longer. */
  List<Attempt> waitingFor(Duration time) {
    long now = nanoTime.getAsLong();
    long nanos = time.toNanos();
    return pending.values().stream().filter(each -> now - each.startedAt >= nanos).toList();
  }

  /** Why no job can be answered any more, if that is so. */
  @Nullable RuntimeException ended() {
    return ended;
  }

  /** Fails every attempt, those still to come too. */
  void end(RuntimeException cause) {
    ended = cause;
    pending.values().forEach(attempt -> fail(attempt, unused -> cause));
  }
}
