package dev.puzzleq.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.puzzleq.cli.common.Connection;
import dev.puzzleq.cli.common.Parts;
import dev.puzzleq.cli.common.Progress;
import dev.puzzleq.cli.common.Stdout;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.InvalidField;
import dev.puzzleq.contracts.internal.Exit;
import dev.puzzleq.contracts.internal.Printable;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import dev.puzzleq.runtime.state.KeyJobs;
import java.time.Duration;
import java.util.HashSet;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.output.DeferredFileOutputStream;

/**
 * Sends a file's jobs and prints their replies in order. One thread sends, at most a window of jobs
 * ahead of the printing, so memory stays bounded and the jobs of each key keep their order.
 */
final class Submission {
  /**
   * The client's own timeout. A job may queue for any time, as long as others are being answered.
   */
  private static final Duration PATIENT = Duration.ofDays(24);

  private static final int WINDOW = 8192;

  private record Sent(
      int line, int replies, String key, CompletableFuture<DeferredFileOutputStream> reply) {}

  private static final Sent LAST = new Sent(0, 0, "", new CompletableFuture<>());

  private final BlockingQueue<Sent> window = new ArrayBlockingQueue<>(WINDOW);
  private final HeldReplies held;
  private final Progress progress = new Progress("lines", true);
  private final CheckedJobs jobs;
  private final Connection connection;
  private final PuzzleClient client;
  private final Duration timeout;
  private volatile boolean signalled;
  private volatile long lastReplyAt;
  private volatile long expectedLines = -1;

  Submission(CheckedJobs jobs, Connection connection, Parts parts, Duration timeout) {
    this.jobs = jobs;
    this.connection = connection;
    this.timeout = timeout;
    client = parts.add(connection.client().timeout(PATIENT).build());
    held = parts.add(new HeldReplies(32 << 20));
    // A signal closes the parts, the last one first. That fails the jobs, but is not a fault.
    parts.add(() -> signalled = true);
  }

  /** Returns the exit status. */
  int run() {
    var sender = new Thread(this::sendAll, "submit");
    sender.setDaemon(true);
    sender.start();
    boolean failed = false;

    try (progress) {
      for (Sent job = next(); !job.equals(LAST); job = next()) {
        byte[] reply = held.take(replyTo(job));
        boolean isError = isError(reply);
        failed |= isError;
        String line = isError ? JobLines.with(job.key(), reply) : new String(reply, UTF_8);
        for (int i = 0; i < job.replies(); i++) {
          Stdout.line(Printable.of(line));
        }
        progress.update(job.line(), expectedLines);
      }
      Stdout.flush();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    } catch (RuntimeException e) {
      throw signalled ? new Exit(Exit.FAILED, "stopped; jobs that were sent will still run", e) : e;
    }
    return failed ? Exit.FAILED : Exit.OK;
  }

  private Sent next() throws InterruptedException {
    if (window.isEmpty()) {
      Stdout.flush();
    }
    return window.take();
  }

  private DeferredFileOutputStream replyTo(Sent job) throws InterruptedException {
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
              "no reply to line %d of %s%s within --timeout; `puzzleq status` shows whether its puzzle has a worker. Jobs that were sent will still run"
                  .formatted(
                      job.line(), jobs.file.name, job.key().equals("{}") ? "" : " " + job.key()),
              e);
        }
      }
    }
  }

  private void sendAll() {
    try {
      try {
        for (Piece piece = jobs.next(); piece != null; piece = jobs.next()) {
          // Queued before it is sent, so that the time a send blocks counts as no progress too.
          var queued = new CompletableFuture<Piece>();
          var reply = queued.thenCompose(this::send).thenApply(this::keep);
          window.put(new Sent(piece.line(), piece.replies(), piece.key(), reply));
          expectedLines = jobs.source.expectedLines(piece.line());
          queued.complete(piece);
        }
        window.put(LAST);
      } catch (RuntimeException unreadable) {
        window.put(new Sent(0, 0, "", CompletableFuture.failedFuture(unreadable)));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private DeferredFileOutputStream keep(byte[] reply) {
    lastReplyAt = System.nanoTime();
    return held.keep(reply);
  }

  /** A job that cannot be sent is answered here, with its place in the input. */
  private CompletableFuture<byte[]> send(Piece piece) {
    try {
      InputJob job = InputJob.read(piece);
      return job.key() == null && piece.has("op", KeyJobs.RESTORE)
          ? sendToEachPartition(job)
          : send(job);
    } catch (InvalidField | Rejection fault) {
      Rejection bad = fault instanceof InvalidField field ? Rejection.of(field) : (Rejection) fault;
      String message =
          Printable.cut(jobs.file.name, 200) + " line " + piece.line() + ": " + bad.getMessage();
      var located =
          new Rejection(
              bad.code(), bad.toError(null).field(), message, piece.line(), piece.column());
      return CompletableFuture.completedFuture(
          Envelope.error(piece.json().id(), null, located.toError(null)));
    }
  }

  private CompletableFuture<byte[]> send(InputJob job) {
    return client
        .sendJson(job.puzzle(), job.key(), job.request(), job.options())
        .thenApply(Reply::value);
  }

  /**
   * A restore with no key lifts the versions of new keys on its own partition alone. The client's
   * keyless jobs take the partitions that have a leader in turn, so it is sent until each has
   * answered.
   */
  private CompletableFuture<byte[]> sendToEachPartition(InputJob job) {
    byte[] reply = send(job).join(); // first, since the client waits for a topic that is being made
    String topic = connection.topics().requests(job.puzzle());
    int partitions;
    try (var reader = connection.reader("read_committed", 1)) {
      partitions = connection.patiently(() -> reader.partitionsFor(topic)).size();
    }
    var lifted = new HashSet<Integer>();
    while (!isError(reply)) {
      lifted.add(JsonIn.read(reply).root().get("result").get("lifted").asInt());
      if (lifted.size() >= partitions) {
        break;
      }
      reply = send(job).join();
    }
    return CompletableFuture.completedFuture(reply);
  }

  private static boolean isError(byte[] reply) {
    return JsonIn.read(reply).root().has("error");
  }
}
