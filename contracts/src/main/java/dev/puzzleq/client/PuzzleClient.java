package dev.puzzleq.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.puzzleq.contracts.JobError;
import dev.puzzleq.contracts.JsonOut;
import dev.puzzleq.contracts.Limits;
import dev.puzzleq.contracts.Request;
import dev.puzzleq.contracts.Topics;
import dev.puzzleq.contracts.Value;
import dev.puzzleq.contracts.internal.ClientSettings;
import dev.puzzleq.contracts.wire.Envelope;
import dev.puzzleq.contracts.wire.JsonIn;
import dev.puzzleq.contracts.wire.Rejection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends jobs to the workers. It is thread-safe, and meant to be shared.
 *
 * <p>A future fails with {@link JobFailedException} for an error reply, {@link NoReplyException}
 * after the timeout, {@link MissingTopicException}, or Kafka's own exception, say for wrong
 * credentials. Sending blocks only while too many jobs are in flight, and never in a callback, so a
 * callback may send the next job. Futures complete on the client's own threads: give callbacks that
 * block to the {@code ...Async} methods.
 */
public final class PuzzleClient implements AutoCloseable {
  private static final Duration LONGEST_TIMEOUT = Duration.ofMillis(Integer.MAX_VALUE);
  private static final Duration CLOSING_WAIT = Duration.ofSeconds(5);

  /** One thread for each puzzle, so that a missing topic holds up no other. */
  private final Map<String, Executor> senders = new ConcurrentHashMap<>();

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(daemons("puzzleq-timeouts"));
  private final KafkaTransport kafka;
  private final Calls calls;
  final Follows follows;

  @SuppressWarnings("FutureReturnValueIgnored") // both tasks end when the timer is shut down
  private PuzzleClient(Builder builder) {
    var settings = new ClientSettings(builder.properties);
    Duration all = builder.timeout.multipliedBy(builder.retries + 1L);
    Duration timeout = all.compareTo(LONGEST_TIMEOUT) < 0 ? all : LONGEST_TIMEOUT;
    kafka = new KafkaTransport(settings, builder.topics, builder.replyTopic, timeout);
    calls =
        new Calls(
            kafka,
            new Calls.Settings(timeout, builder.maxInFlight, Runtime.getRuntime().maxMemory() / 8),
            puzzle -> senders.computeIfAbsent(puzzle, it -> threadOnDemand("puzzleq-send-" + it)),
            System::nanoTime);
    follows = new Follows(calls, settings, builder.topics, timeout);
    kafka.readRepliesFor(calls);
    timer.scheduleWithFixedDelay(calls::failOverdue, 100, 100, MILLISECONDS);
    long pause = KafkaTransport.TOPIC_CHECK_INTERVAL.toMillis();
    timer.scheduleWithFixedDelay(
        () -> calls.runOrEnd(() -> kafka.checkReplyTopics(calls)), pause, pause, MILLISECONDS);
  }

  public static PuzzleClient connect(String bootstrapServers) {
    return builder(bootstrapServers).build();
  }

  public static Builder builder(String bootstrapServers) {
    return new Builder(bootstrapServers);
  }

  public <R> CompletableFuture<R> send(Request<R> request) {
    return send(null, request);
  }

  /**
   * Jobs that one thread sends with one key run in that order. If one cannot be sent, those that
   * wait behind it fail with {@link NotSentException}.
   */
  public <R> CompletableFuture<R> send(@Nullable String key, Request<R> request) {
    return send(key, request, CallOptions.NONE).thenApply(Reply::value);
  }

  /** Sends a job with an idempotency key, a deadline or headers. */
  public <R> CompletableFuture<Reply<R>> send(
      @Nullable String key, Request<R> request, CallOptions options) {
    return call(
            new Outgoing(request.puzzle(), utf8(key), JsonOut.bytes(request), options), calls::send)
        .thenApply(reply -> reply.withValue(request.readResult(resultOf(reply))));
  }

  /** Throws if the reply is an error. */
  static Value resultOf(Reply<byte[]> reply) {
    Value json = JsonIn.read(reply.value()).root();
    if (json.has("error")) {
      throw JobFailedException.of(JobError.read(json.get("error")));
    }
    return json.get("result");
  }

  public Grid grid(String name) {
    return new Grid(this, name, 0, null);
  }

  /**
   * A puzzle of your own, by its name and its records. This method alone needs {@code puzzleq-api}
   * on the class path, which brings Jackson databind.
   *
   * @throws IllegalStateException if that is missing, or a record cannot be bound to JSON
   */
  public <Q, R> RemotePuzzle<Q, R> puzzle(String name, Class<Q> request, Class<R> result) {
    try {
      return RemotePuzzle.of(this, name, request, result);
    } catch (LinkageError missing) {
      throw new IllegalStateException(
          "binding records needs dev.puzzleq:puzzleq-api, with its own versions of Jackson databind and annotations or later ones; add it, and see that no BOM lowers those",
          missing);
    }
  }

  /** Sends a request as it is, and completes with the whole reply, an error reply too. */
  public CompletableFuture<Reply<byte[]>> sendJson(
      String puzzle, byte @Nullable [] key, byte[] request, CallOptions options) {
    byte[] keyCopy = key == null ? null : key.clone();
    return call(new Outgoing(puzzle, keyCopy, request.clone(), options), calls::send);
  }

  /**
   * As {@link #sendJson}, but never blocks: with too many jobs in flight the future has failed
   * already, with {@link NotSentException}. The arrays are read later, so leave them unchanged.
   * Cancelling the future frees the call's room, and drops its job if that has not been sent.
   */
  public CompletableFuture<Reply<byte[]>> trySendJson(
      String puzzle, byte @Nullable [] key, byte[] request, CallOptions options) {
    return call(new Outgoing(puzzle, key, request, options), calls::trySend);
  }

  /**
   * Follows a key of any keyed puzzle, and returns at once. A grid's events are those of {@link
   * Grid#follow}. Any other key has its events from now on. The listener must not block, since it
   * runs on the threads that serve all callers.
   *
   * @param version that of the caller's copy of a grid, or 0. If it is the present one, no snapshot
   *     comes first
   */
  public Following followJson(
      String puzzle, byte[] key, long version, Consumer<List<KeyEvent>> listener) {
    var follower = new Follower(version, listener);
    follows.add(puzzle, key.clone(), follower);
    return follower;
  }

  /**
   * Asks a broker whether it is there, without blocking. The future fails, with Kafka's reason, if
   * none answers within the limit. It says nothing about the workers.
   */
  public CompletableFuture<Void> ping(Duration limit) {
    RuntimeException ended = calls.ended();
    return ended != null ? CompletableFuture.failedFuture(ended) : kafka.ping(limit);
  }

  /**
   * False once the client is closed, or has met an error after which it can read no reply, such as
   * revoked credentials. Every call then fails, so build a new client.
   */
  public boolean isOpen() {
    return calls.ended() == null;
  }

  /** Gives unsent jobs a few seconds to reach Kafka, and fails the futures that await a reply. */
  @Override
  public void close() {
    calls.awaitHandOver(CLOSING_WAIT);
    var closed = new IllegalStateException("the client is closed");
    calls.end(closed);
    follows.end(closed);
    kafka.close();
    timer.shutdownNow();
  }

  private CompletableFuture<Reply<byte[]>> call(
      Outgoing job, Function<Outgoing, CompletableFuture<Reply<byte[]>>> send) {
    if (job.request().length > Limits.VALUE_BYTES && isOpen()) {
      JobError error = Rejection.tooLarge(job.request().length, Limits.VALUE_BYTES).toError(null);
      byte[] reply = Envelope.error(JsonIn.skim(job.request(), Set.of()).id(), job.puzzle(), error);
      return CompletableFuture.completedFuture(new Reply<>(reply, false));
    }
    return send.apply(job);
  }

  private static byte @Nullable [] utf8(@Nullable String key) {
    return key == null ? null : key.getBytes(UTF_8);
  }

  /** Runs its tasks in order, on a thread that ends when it is idle. */
  static Executor threadOnDemand(String name) {
    return new ThreadPoolExecutor(0, 1, 5, SECONDS, new LinkedBlockingQueue<>(), daemons(name));
  }

  static ThreadFactory daemons(String name) {
    return task -> {
      var thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  public static final class Builder {
    private final Map<String, String> properties = new HashMap<>();
    private Topics topics = new Topics(Topics.DEFAULT_PREFIX);
    private Duration timeout = Duration.ofSeconds(30);
    private int maxInFlight = 10_000;
    private int retries;
    private @Nullable String replyTopic;

    private Builder(String bootstrapServers) {
      properties.put("bootstrap.servers", bootstrapServers);
    }

    /** Kafka client properties, such as those for TLS and SASL. */
    public Builder properties(Map<String, String> properties) {
      this.properties.putAll(properties);
      return this;
    }

    public Builder topicPrefix(String prefix) {
      this.topics = new Topics(prefix);
      return this;
    }

    /** How long a job waits for its reply: 30 seconds by default, 24 days at most. */
    public Builder timeout(Duration timeout) {
      if (timeout.toMillis() < 1 || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
        throw new IllegalArgumentException(
            "the timeout must be from 1 ms to 24 days, not " + timeout);
      }
      this.timeout = timeout;
      return this;
    }

    /**
     * How many jobs may await a reply before sending blocks: 10,000 by default. Large requests
     * reach the bound sooner, when those that Kafka has not taken yet fill an eighth of the heap.
     */
    public Builder maxInFlight(int jobs) {
      if (jobs < 1) {
        throw new IllegalArgumentException("maxInFlight must be at least 1, not " + jobs);
      }
      this.maxInFlight = jobs;
      return this;
    }

    /**
     * How many more timeouts a call may take: none by default, and 24 days in all at most. A job
     * that Kafka has will be answered, so it is never sent twice. One that could not be sent yet is
     * tried again, ahead of later jobs.
     */
    public Builder retries(int retries) {
      if (retries < 0) {
        throw new IllegalArgumentException("retries must be at least 0, not " + retries);
      }
      this.retries = retries;
      return this;
    }

    /** An existing topic for this client's replies, such as {@code puzzles.replies.billing}. */
    public Builder replyTopic(String topic) {
      this.replyTopic = topic;
      return this;
    }

    public PuzzleClient build() {
      return new PuzzleClient(this);
    }
  }
}
