package dev.puzzleq.client;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The jobs that await a reply, by correlation id, and the bound on how many may. */
final class PendingJobs {
  private static final int ID_BYTES = 24;

  record Pending(
      ByteBuffer correlationId, String puzzle, CompletableFuture<byte[]> reply, long sentAt) {}

  private final UUID client = UUID.randomUUID();
  private final AtomicLong sequence = new AtomicLong();
  private final Map<ByteBuffer, Pending> pending = new ConcurrentHashMap<>();
  private final Semaphore room;
  private final Duration timeout;
  private volatile @Nullable RuntimeException ended;

  PendingJobs(int maxInFlight, Duration timeout) {
    this.room = new Semaphore(maxInFlight);
    this.timeout = timeout;
  }

  /** Blocks while the most jobs allowed are in flight. */
  Pending add(String puzzle) {
    try {
      if (!room.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
        throw new TimeoutException("too many jobs were in flight, so this one was not sent");
      }
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    byte[] id =
        ByteBuffer.allocate(ID_BYTES)
            .putLong(client.getMostSignificantBits())
            .putLong(client.getLeastSignificantBits())
            .putLong(sequence.incrementAndGet())
            .array();
    var job =
        new Pending(ByteBuffer.wrap(id), puzzle, new CompletableFuture<>(), System.nanoTime());
    pending.put(job.correlationId(), job);
    RuntimeException cause = ended;
    if (cause != null) {
      fail(job, cause);
    }
    return job;
  }

  /** Ignores the replies of other clients, and those that come too late. */
  void complete(byte[] correlationId, byte[] reply) {
    Pending job = take(ByteBuffer.wrap(correlationId));
    if (job != null) {
      job.reply().complete(reply);
    }
  }

  void fail(Pending job, Throwable cause) {
    if (take(job.correlationId()) != null) {
      job.reply().completeExceptionally(cause);
    }
  }

  void failOverdue(Function<String, RuntimeException> causeByPuzzle) {
    long now = System.nanoTime();
    for (Pending job : pending.values()) {
      if (now - job.sentAt() > timeout.toNanos()) {
        fail(job, causeByPuzzle.apply(job.puzzle()));
      }
    }
  }

  /** Why no job can be answered any more, if that is so. */
  @Nullable RuntimeException ended() {
    return ended;
  }

  /** Fails every job, those still to come too. */
  void end(RuntimeException cause) {
    ended = cause;
    pending.values().forEach(job -> fail(job, cause));
  }

  private @Nullable Pending take(ByteBuffer correlationId) {
    Pending job = pending.remove(correlationId);
    if (job != null) {
      room.release();
    }
    return job;
  }
}
