package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.Exit;
import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.internal.InvalidField;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.internal.Value;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.handlers.Puzzles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One thread sends a window of jobs ahead, while the caller's prints their replies in order. */
final class Submission {
  /** A job may queue for any time, as long as others are being answered. */
  static final Duration PATIENT = Duration.ofDays(24);

  private static final int WINDOW = 8192;

  private record Sent(int line, CompletableFuture<HeldReplies.Held> reply) {}

  private static final Sent LAST = new Sent(0, new CompletableFuture<>());

  private final List<String> puzzles = Puzzles.names();
  private final BlockingQueue<Sent> window = new ArrayBlockingQueue<>(WINDOW);
  private final HeldReplies held = new HeldReplies(32L << 20);
  private final Progress progress = new Progress("jobs", true);
  private final JobFile jobs;
  private final PuzzleClient client;
  private final Duration timeout;
  private volatile long lastReplyAt;
  private volatile long expectedJobs = -1;

  Submission(JobFile jobs, PuzzleClient client, Duration timeout) {
    this.jobs = jobs;
    this.client = client;
    this.timeout = timeout;
  }

  /** Returns the exit status. */
  int run() {
    var sender = new Thread(this::sendAll, "submit");
    sender.setDaemon(true);
    sender.start();
    boolean failed = false;
    long answered = 0;
    try (progress) {
      for (Sent job = next(); !job.equals(LAST); job = next()) {
        byte[] reply = held.take(replyTo(job));
        failed |= JsonIn.read(reply).root().has("error");
        Stdout.line(Printable.of(new String(reply, UTF_8)));
        progress.update(++answered, expectedJobs);
      }
      Stdout.flush();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return failed ? Exit.FAILED : Exit.OK;
  }

  private Sent next() throws InterruptedException {
    if (window.isEmpty()) {
      Stdout.flush();
    }
    return window.take();
  }

  private HeldReplies.Held replyTo(Sent job) throws InterruptedException {
    if (!job.reply().isDone() || job.reply().isCompletedExceptionally()) {
      Stdout.flush();
    }
    for (long since = System.nanoTime(); ; since = lastReplyAt) {
      try {
        return job.reply().get(since + timeout.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException e) {
        throw new CompletionException(e.getCause());
      } catch (TimeoutException e) {
        if (lastReplyAt == 0 || lastReplyAt - since <= 0) {
          throw new Exit(
              Exit.UNREACHABLE,
              "no reply to line %d of %s within --timeout; `puzzleq status` shows whether its puzzle has a worker. Jobs that were sent will still run"
                  .formatted(job.line(), jobs.name()),
              e);
        }
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the outcome goes on to the job's own future
  private void sendAll() {
    long read = 0;
    try {
      try {
        for (JobFile.Piece piece = jobs.next(); piece != null; piece = jobs.next()) {
          // Queued before it is sent, so that the time a send blocks counts as no progress too.
          var job = new Sent(piece.line(), new CompletableFuture<>());
          window.put(job);
          read++;
          expectedJobs = jobs.share() > 0 ? Math.round(read / jobs.share()) : -1;
          send(piece)
              .thenApply(held::keep)
              .whenComplete((reply, failure) -> settle(job, reply, failure));
        }
        window.put(LAST);
      } catch (Exit unreadable) {
        window.put(new Sent(0, CompletableFuture.failedFuture(unreadable)));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void settle(Sent job, HeldReplies.Held reply, @Nullable Throwable failure) {
    lastReplyAt = System.nanoTime();
    if (failure == null) {
      job.reply().complete(reply);
    } else {
      job.reply().completeExceptionally(failure);
    }
  }

  /** A job that names no topic to go to is answered here. The rest go as they were written. */
  private CompletableFuture<byte[]> send(JobFile.Piece piece) {
    JsonIn json = JsonIn.read(piece.text().array());
    try {
      if (piece.size() > Limits.VALUE_BYTES) {
        throw Rejection.tooLarge(piece.size(), Limits.VALUE_BYTES);
      }
      Value job = json.root();
      String puzzle = job.get("puzzle").asString();
      if (!puzzles.contains(job.get("puzzle").asWord())) {
        throw new Rejection(ErrorCode.INVALID_REQUEST, "puzzle", Puzzles.unknown(puzzle), 0, 0);
      }
      String key = job.has("key") ? job.get("key").asString() : null;
      if (key != null && key.getBytes(UTF_8).length > Limits.KEY_BYTES) {
        throw new Rejection(
            ErrorCode.LIMIT_EXCEEDED,
            "key",
            "key has over " + Limits.KEY_BYTES + " bytes; shorten it",
            0,
            0);
      }
      return client.sendJson(job.get("puzzle").asWord(), key, piece.text().array());
    } catch (InvalidField | Rejection fault) {
      Rejection bad = fault instanceof InvalidField field ? Rejection.of(field) : (Rejection) fault;
      String message =
          Printable.cut(jobs.name(), 200) + " line " + piece.line() + ": " + bad.getMessage();
      var located =
          new Rejection(
              bad.code(), bad.toError(null).field(), message, piece.line(), piece.column());
      return CompletableFuture.completedFuture(
          Envelope.error(json.id(), null, located.toError(null)));
    }
  }
}
