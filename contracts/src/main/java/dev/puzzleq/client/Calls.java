package dev.puzzleq.client;

import dev.puzzleq.contracts.internal.Failures;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Takes each call from its start to its reply or its timeout.
 *
 * <p>Three rules keep the jobs of a key in order. One thread for each puzzle hands them to the
 * producer, and stays with a job until the producer takes it. The producer never drops a job for
 * being late. And a job that fails before the producer has it fails those that wait behind it with
 * the same key.
 *
 * <p>This object's monitor guards all state. It is not held while Kafka or a callback runs.
 */
final class Calls {
  /**
   * @param timeout the whole time that a call may take, once it has room
   * @param maxUnsentBytes keeps large requests from filling the heap while Kafka takes none
   */
  record Settings(Duration timeout, int maxInFlight, long maxUnsentBytes) {}

  /** Whether this thread is completing a future, of any client, and so may be in a callback. */
  private static final ThreadLocal<Boolean> COMPLETING = ThreadLocal.withInitial(() -> false);

  private record Key(String puzzle, ByteBuffer bytes) {}

  private static final class Call {
    final CompletableFuture<Reply<byte[]>> reply = new CompletableFuture<>();
    final byte[] correlationId;
    final String puzzle;
    final @Nullable Key key;

    /** Null once the producer has the job or the call is over, so that the heap is rid of it. */
    @Nullable Outgoing job;

    boolean inFlight;
    long startedAt;

    /** Whether the producer has the job, or is being offered it. */
    boolean sent;

    Call(byte[] correlationId, Outgoing job) {
      byte[] bytes = job.key();
      this.correlationId = correlationId;
      this.puzzle = job.puzzle();
      this.key = bytes == null ? null : new Key(puzzle, ByteBuffer.wrap(bytes));
      this.job = job;
    }
  }

  private final Transport transport;
  private final Settings settings;
  private final Function<String, Executor> senderOfPuzzle;
  private final LongSupplier nanoTime;
  private final UUID client = UUID.randomUUID();

  /** By correlation id, in the order given. It includes calls that still wait for room. */
  private final Map<ByteBuffer, Call> pending = new LinkedHashMap<>();

  private long sequence;
  private int inFlight;
  private long unsentBytes;
  private volatile @Nullable RuntimeException ended;

  /** A puzzle's sender must run its tasks one at a time, in order, on a thread of its own. */
  Calls(
      Transport transport,
      Settings settings,
      Function<String, Executor> senderOfPuzzle,
      LongSupplier nanoTime) {
    this.transport = transport;
    this.settings = settings;
    this.senderOfPuzzle = senderOfPuzzle;
    this.nanoTime = nanoTime;
  }

  /**
   * Waits for room, which comes when an earlier call ends. A callback goes over the bound instead,
   * since it may be on the very thread that would end that call.
   */
  synchronized CompletableFuture<Reply<byte[]>> send(Outgoing job) {
    RuntimeException cause = ended;
    if (cause != null) {
      return CompletableFuture.failedFuture(cause);
    }
    Call call = add(job);
    try {
      while (isPending(call) && isFull() && !COMPLETING.get()) {
        wait();
      }
    } catch (InterruptedException e) {
      remove(call);
      return CompletableFuture.failedFuture(new InterruptException(e));
    }
    return isPending(call) ? start(call, job) : call.reply;
  }

  /** Goes over the bound, for the client's own few jobs. */
  synchronized CompletableFuture<Reply<byte[]>> sendAtOnce(Outgoing job) {
    RuntimeException cause = ended;
    return cause != null ? CompletableFuture.failedFuture(cause) : start(add(job), job);
  }

  /** Fails at once if too many calls are in flight. Bounding their size is up to the caller. */
  @SuppressWarnings("FutureReturnValueIgnored") // the stage only forgets a cancelled call
  synchronized CompletableFuture<Reply<byte[]>> trySend(Outgoing job) {
    RuntimeException cause = ended;
    if (cause == null && inFlight >= settings.maxInFlight()) {
      cause = new NotSentException("too many jobs were in flight, so this one was not sent", null);
    }
    if (cause != null) {
      return CompletableFuture.failedFuture(cause);
    }
    Call call = add(job);
    call.reply.whenComplete(
        (reply, failure) -> {
          if (failure instanceof CancellationException) {
            take(call.correlationId);
          }
        });
    return start(call, job);
  }

  private boolean isFull() {
    return inFlight >= settings.maxInFlight() || unsentBytes >= settings.maxUnsentBytes();
  }

  private Call add(Outgoing job) {
    byte[] id =
        ByteBuffer.allocate(3 * Long.BYTES)
            .putLong(client.getMostSignificantBits())
            .putLong(client.getLeastSignificantBits())
            .putLong(++sequence)
            .array();
    var call = new Call(id, job);
    pending.put(ByteBuffer.wrap(id), call);
    return call;
  }

  private CompletableFuture<Reply<byte[]>> start(Call call, Outgoing job) {
    call.inFlight = true;
    call.startedAt = nanoTime.getAsLong();
    inFlight++;
    unsentBytes += job.request().length;
    senderOfPuzzle.apply(call.puzzle).execute(() -> runOrEnd(() -> handOver(call)));
    return call.reply;
  }

  private void handOver(Call call) {
    while (isPending(call)) {
      try {
        int partition = transport.prepare(call.puzzle);
        Outgoing job = offer(call);
        if (job != null) {
          transport.send(job, partition, call.correlationId, e -> fail(call, e));
          dropRequest(call);
        }
        return;
      } catch (RuntimeException e) {
        withdraw(call, e).forEach(Calls::asCallback);
        Failures.pauseIfBusyLogin(e);
      }
    }
  }

  /** Returns null if the caller may have been told already that the job was not sent. */
  private synchronized @Nullable Outgoing offer(Call call) {
    call.sent = isPending(call);
    return call.job;
  }

  /** After a try that sent nothing. A call that has time left outlives Kafka's timeout. */
  private synchronized List<Runnable> withdraw(Call call, RuntimeException failure) {
    boolean offered = call.sent;
    call.sent = false;
    if (isPending(call)) {
      return failure instanceof TimeoutException || Failures.isBusyLogin(failure)
          ? List.of()
          : removeFailed(each -> each == call ? failure : null, new HashMap<>());
    }
    var unsent = new HashMap<Key, Exception>();
    if (offered && call.key != null) { // it timed out as one that was sent, so it stopped no others
      unsent.put(call.key, failure);
    }
    return removeFailed(each -> null, unsent);
  }

  /** Ignores the replies of other clients, and those that come too late. */
  void complete(byte[] correlationId, byte[] json, boolean replayed) {
    Call call = find(correlationId);
    if (call != null) {
      // Read while the call is pending, so that it is failed with the rest if this throws.
      Reply<byte[]> reply = Reply.ofJson(json, replayed);
      if (take(correlationId) != null) {
        asCallback(() -> call.reply.complete(reply));
      }
    }
  }

  private void fail(Call call, Exception refusal) {
    if (take(call.correlationId) != null) {
      asCallback(() -> call.reply.completeExceptionally(refusal));
    }
  }

  void failOverdue() {
    long now = nanoTime.getAsLong();
    long timeout = TimeUnit.NANOSECONDS.convert(settings.timeout());
    Function<Call, @Nullable Exception> ifOverdue =
        call ->
            call.inFlight && now - call.startedAt >= timeout
                ? transport.explainTimeout(call.puzzle, call.sent)
                : null;
    runOrEnd(() -> failEach(ifOverdue));
  }

  /** Fails the calls for this puzzle whose jobs were sent. */
  void failSent(String puzzle, RuntimeException cause) {
    failEach(call -> call.sent && call.puzzle.equals(puzzle) ? cause : null);
  }

  /** Fails every call, those still to come too. */
  void end(RuntimeException cause) {
    ended = cause;
    failEach(call -> cause);
  }

  /** For the work of the client's own threads: if one died alone, calls would wait or overtake. */
  void runOrEnd(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      end(e);
    } catch (Error e) {
      end(new IllegalStateException("the client has stopped after " + e, e));
      throw e;
    }
  }

  /** Why no job can be answered any more, if that is so. */
  @Nullable RuntimeException ended() {
    return ended;
  }

  /** The puzzles with a job that was sent, and whose call has taken this long or longer. */
  synchronized List<String> puzzlesAwaitedFor(Duration time) {
    long latest = nanoTime.getAsLong() - time.toNanos();
    return pending.values().stream()
        .filter(call -> call.sent && call.startedAt - latest <= 0)
        .map(call -> call.puzzle)
        .distinct()
        .toList();
  }

  /** Waits until the producer has every job in flight, or the limit has passed. */
  synchronized void awaitHandOver(Duration limit) {
    long end = System.nanoTime() + limit.toNanos();
    try {
      while (end - System.nanoTime() > 0
          && (unsentBytes > 0 || pending.values().stream().anyMatch(call -> call.job != null))) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Completes a future in such a way that {@link #send} does not block in its callbacks. */
  static void asCallback(Runnable completion) {
    boolean outer = COMPLETING.get();
    COMPLETING.set(true);
    try {
      completion.run();
    } finally {
      COMPLETING.set(outer);
    }
  }

  private void failEach(Function<Call, @Nullable Exception> causeOf) {
    removeFailed(causeOf, new HashMap<>()).forEach(Calls::asCallback);
  }

  /**
   * Removes each call that has a cause to fail, and each that waits behind a job with its key that
   * will never be sent.
   *
   * @param unsent the keys that are known already to have such a job, with the reason
   * @return what fails those calls' futures, to be run outside the monitor
   */
  private synchronized List<Runnable> removeFailed(
      Function<Call, @Nullable Exception> causeOf, Map<Key, Exception> unsent) {
    var completions = new ArrayList<Runnable>();
    var failed = new ArrayList<Call>();
    for (Call call : pending.values()) {
      Key key = call.sent ? null : call.key;
      Exception own = causeOf.apply(call);
      Exception earlier = key == null ? null : unsent.get(key);
      Exception cause = own == null && earlier != null ? notSentAfter(earlier) : own;
      if (cause != null) {
        failed.add(call);
        completions.add(() -> call.reply.completeExceptionally(cause));
        if (key != null) {
          unsent.putIfAbsent(key, cause);
        }
      }
    }
    failed.forEach(this::remove); // last, so that an error above leaves no call forgotten
    return completions;
  }

  private static NotSentException notSentAfter(Exception earlier) {
    return new NotSentException(
        "an earlier job with this key could not be sent: " + earlier.getMessage(), earlier);
  }

  private synchronized boolean isPending(Call call) {
    return pending.containsKey(ByteBuffer.wrap(call.correlationId));
  }

  private synchronized @Nullable Call find(byte[] correlationId) {
    return pending.get(ByteBuffer.wrap(correlationId));
  }

  private synchronized @Nullable Call take(byte[] correlationId) {
    Call call = find(correlationId);
    if (call != null) {
      remove(call);
    }
    return call;
  }

  private void remove(Call call) {
    pending.remove(ByteBuffer.wrap(call.correlationId));
    inFlight -= call.inFlight ? 1 : 0;
    dropRequest(call);
  }

  private synchronized void dropRequest(Call call) {
    if (call.inFlight && call.job != null) {
      unsentBytes -= call.job.request().length;
    }
    call.job = null;
    notifyAll();
  }
}
