package dev.puzzleq.gateway;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.puzzleq.client.CallOptions;
import dev.puzzleq.client.Following;
import dev.puzzleq.client.KeyEvent;
import dev.puzzleq.client.MissingTopicException;
import dev.puzzleq.client.NoReplyException;
import dev.puzzleq.client.NotSentException;
import dev.puzzleq.client.PuzzleClient;
import dev.puzzleq.client.Reply;
import dev.puzzleq.contracts.ErrorCode;
import dev.puzzleq.contracts.internal.Failures;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns the Java client, and asks Kafka every second whether it is there. While it is away, jobs are
 * refused rather than buffered, so that the caller knows that they did not run.
 */
final class KafkaJobs implements Jobs {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaJobs.class);
  private static final Duration PING_TIMEOUT = Duration.ofSeconds(5);

  private final PuzzleClient.Builder clients;
  private final Duration timeout;
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "gateway"));
  private volatile @Nullable PuzzleClient client;
  private volatile boolean reachable;
  private boolean reportedAway;

  KafkaJobs(PuzzleClient.Builder clients, Duration timeout) {
    // Admission bounds the calls in flight, by their bytes too.
    this.clients = clients.timeout(timeout).maxInFlight(Integer.MAX_VALUE);
    this.timeout = timeout;
  }

  /** Returns after the first try. An absent Kafka is waited for; a wrong setting is thrown. */
  @SuppressWarnings("FutureReturnValueIgnored") // the task ends when the watcher is shut down
  void connect() {
    RuntimeException failure = ping();
    if (failure != null && isWrongSetting(failure)) {
      throw failure;
    }
    report(failure);
    watcher.scheduleWithFixedDelay(() -> report(ping()), 1, 1, SECONDS);
  }

  private static boolean isWrongSetting(RuntimeException failure) {
    boolean unresolved = Failures.describe(failure).startsWith("No resolvable bootstrap");
    return !unresolved && !Failures.has(failure, RetriableException.class);
  }

  /** Returns null if Kafka answers. */
  private @Nullable RuntimeException ping() {
    PuzzleClient current = client;
    try {
      if (current == null) {
        current = clients.build();
        client = current;
      }
      Failures.await(current.ping(PING_TIMEOUT));
      return null;
    } catch (RuntimeException failure) {
      reachable = false;
      // After an error such as a denied read, a client fails every job for good.
      if (current != null && !current.isOpen()) {
        client = null;
        current.close();
      }
      return failure;
    }
  }

  private void report(@Nullable RuntimeException failure) {
    reachable = failure == null;
    if (failure == null && reportedAway) {
      LOG.info("Kafka answers; taking calls");
    } else if (failure != null && !reportedAway && !watcher.isShutdown()) {
      LOG.warn("waiting for Kafka, and answering 503 meanwhile: {}", Failures.describe(failure));
    }
    reportedAway = failure != null;
  }

  @Override
  public boolean isReady() {
    return reachable;
  }

  @Override
  public CompletableFuture<Reply<byte[]>> send(
      String puzzle, byte @Nullable [] key, byte[] request, Map<String, byte[]> headers) {
    PuzzleClient current = client;
    if (current == null || !reachable) {
      return CompletableFuture.failedFuture(Refusal.notSent("Kafka does not answer"));
    }
    CallOptions options = CallOptions.NONE.withDeadline(Instant.now().plus(timeout));
    for (var header : headers.entrySet()) {
      options = options.withHeader(header.getKey(), header.getValue());
    }
    var call = current.trySendJson(puzzle, key, request, options);
    var explained =
        call.exceptionallyCompose(
            failure ->
                call.isCancelled() ? call : CompletableFuture.failedFuture(explain(failure)));
    // Cancelling a stage does nothing to the one that it depends on.
    var unused = explained.whenComplete((reply, failure) -> call.cancel(false));
    return explained;
  }

  @Override
  public Following follow(
      String puzzle, byte[] key, long version, Consumer<List<KeyEvent>> listener) {
    PuzzleClient current = client;
    if (current == null || !reachable) {
      throw Refusal.cannotFollow("Kafka does not answer");
    }
    return current.followJson(puzzle, key, version, listener);
  }

  private static Refusal explain(Throwable failure) {
    String said = String.valueOf(failure.getMessage());
    if (failure instanceof NotSentException
        || (failure instanceof MissingTopicException missing && !missing.wasSent())) {
      return Refusal.notSent(said);
    } else if (failure instanceof NoReplyException || failure instanceof MissingTopicException) {
      return Refusal.noReply(said);
    } else if (failure instanceof RecordTooLargeException) {
      return Refusal.of(ErrorCode.LIMIT_EXCEEDED, "Kafka refused the job as too large: " + said);
    }
    boolean denied = Refusal.isDenied(failure);
    LOG.warn("a call failed: {}", Failures.describe(failure));
    return Refusal.of(
        ErrorCode.INTERNAL,
        (denied ? "Kafka denies the gateway access" : "the gateway's Kafka client failed")
            + ", and the job may have run: "
            + Failures.describe(failure));
  }

  @Override
  public void close() {
    watcher.shutdownNow();
    PuzzleClient current = client;
    if (current != null) {
      current.close();
    }
  }
}
